// C <- C - A B, where nearly all the arithmetic of a large factorization is done. The layers are those of
// Goto and van de Geijn: a tile of C in registers, a few columns of B in the first cache, and a packed block
// of A in the second.
#pragma once

#include <cstddef>

#include <lufac/kernels/simd/entries.hpp>
#include <lufac/kernels/workspace.hpp>

namespace lufac::kernels {
inline namespace LUFAC_ISA {

// The tile, a column of A and an entry of B fill the registers: 32 with AVX-512, else 16, of which one
// is needed for products if they cannot be fused.
inline constexpr std::size_t tile_vectors = simd::compiled_isa == simd::Isa::baseline ? 2 : 3;
inline constexpr std::size_t tile_cols = simd::compiled_isa == simd::Isa::avx512 ? 8 : 4;

template <Tuned T>
inline constexpr std::size_t tile_rows = tile_vectors* per_vector<T>;

/// The most columns of A in a block.
template <Tuned T>
inline constexpr std::size_t block_depth = 2048 / sizeof(T);

/// Processors with AVX-512 have a second cache of 1 MiB or more, others as little as 256 KiB.
inline constexpr std::size_t block_bytes =
    workspace_bytes / (simd::compiled_isa == simd::Isa::avx512 ? 1 : 2);

/// The depth and leading dimensions of a tile's operands. A's columns are `lda` apart, also when packed.
struct Shape {
  std::size_t depth;
  std::size_t lda;
  std::size_t ldb;
  std::size_t ldc;
};

/// Each entry starts from C and loses its products in the textbook's order, as in the other kernels. So two
/// equal rows stay equal however the work is cut up, and end in an exact zero. `last` moves the tile's last
/// vector of rows.
template <std::size_t vectors, std::size_t cols, Tuned T, class Access>
[[gnu::noinline]] void subtract_tile(T* c, const T* a, const T* b, const Shape& shape, Access last) {
  using V = VectorOf<T>;
  const auto [depth, lda, ldb, ldc] = shape;
  const auto load = [last](const T* column, std::size_t v) {
    return v + 1 < vectors ? Whole<T>::load(column + v * per_vector<T>)
                           : last.load(column + v * per_vector<T>);
  };

  V tile[cols][vectors];
  LUFAC_UNROLL
  for (std::size_t j = 0; j < cols; ++j) {
    LUFAC_UNROLL
    for (std::size_t v = 0; v < vectors; ++v) {
      tile[j][v] = load(c + j * ldc, v);
      __builtin_prefetch(c + j * ldc + (vectors + v + 1) * per_vector<T> - 1);  // the tile below is next
    }
  }

  for (const T* const end = b + depth; b != end; a += lda, ++b) {
    V column[vectors];
    LUFAC_UNROLL
    for (std::size_t v = 0; v < vectors; ++v) column[v] = load(a, v);
    // A complex product is two real ones: a re(b) + (i a) im(b).
    LUFAC_UNROLL
    for (std::size_t part = 0; part < lanes_per_entry<T>; ++part) {
      LUFAC_UNROLL
      for (std::size_t j = 0; j < cols; ++j) {
        const V factor = splat<V>(reinterpret_cast<const RealOf<T>*>(b + j * ldb)[part]);
        LUFAC_UNROLL
        for (std::size_t v = 0; v < vectors; ++v) {
          if (part == 1 && j == 0) column[v] = times_i(column[v]);
          tile[j][v] = minus_product(tile[j][v], column[v], factor);
        }
      }
    }
  }

  LUFAC_UNROLL
  for (std::size_t j = 0; j < cols; ++j) {
    LUFAC_UNROLL
    for (std::size_t v = 0; v + 1 < vectors; ++v) {
      Whole<T>::store(c + j * ldc + v * per_vector<T>, tile[j][v]);
    }
    last.store(c + j * ldc + (vectors - 1) * per_vector<T>, tile[j][vectors - 1]);
  }
}

/// The rows left below the whole tiles, in the shortest tile that holds them.
template <std::size_t vectors, std::size_t cols, Tuned T>
void subtract_edge(T* c, const T* a, const T* b, const Shape& shape, std::size_t rows) {
  constexpr std::size_t above_last = (vectors - 1) * per_vector<T>;
  if (rows > above_last) {
    subtract_tile<vectors, cols>(c, a, b, shape, Partial<T>(rows - above_last));
  } else if constexpr (vectors > 1) {
    subtract_edge<vectors - 1, cols>(c, a, b, shape, rows);
  }
}

/// Covers C with tiles of `cols` columns, and what is left with narrower ones. The rows of A for one tile
/// start `a_step` entries after those for the tile above.
template <std::size_t cols, Tuned T>
void subtract_tiles(Block<T> C, const T* A, std::size_t a_step, const T* B, const Shape& shape) {
  for (; C.cols >= cols; C.cols -= cols, C.data += cols * C.ld, B += cols * shape.ldb) {
    const T* a = A;
    std::size_t i = 0;
    for (; i + tile_rows<T> <= C.rows; i += tile_rows<T>, a += a_step) {
      subtract_tile<tile_vectors, cols>(C.data + i, a, B, shape, Whole<T>());
    }
    subtract_edge<tile_vectors, cols>(C.data + i, a, B, shape, C.rows - i);
  }
  if constexpr (cols > 1) {
    if (C.cols > 0) subtract_tiles<cols / 2>(C, A, a_step, B, shape);
  }
}

/// Copies A so that each tile reads its rows from consecutive, aligned memory. A complex column a is followed
/// by i a, which makes the product a real one of twice the depth.
template <Tuned T>
void pack(const Block<const T> A, T* packed) {
  constexpr std::size_t per_column = lanes_per_entry<T> * tile_rows<T>;
  const auto store = [](T* to, VectorOf<T> entries) {
    Whole<T>::store(to, entries);
    if constexpr (Complex<T>) Whole<T>::store(to + tile_rows<T>, times_i(entries));
  };
  for (std::size_t k = 0; k < A.cols; ++k) {
    T* to = packed + k * per_column;
    std::size_t i = 0;
    for (; i + tile_rows<T> <= A.rows; i += tile_rows<T>, to += A.cols * per_column) {
      LUFAC_UNROLL
      for (std::size_t r = 0; r < tile_rows<T>; r += per_vector<T>) {
        __builtin_prefetch(&A(i + r, k) + 2 * A.ld);
        store(to + r, Whole<T>::load(&A(i + r, k)));
      }
    }
    for_each_vector<T>(0, A.rows - i,
                       [&](std::size_t r, auto access) { store(to + r, access.load(&A(i + r, k))); });
  }
}

template <Tuned T>
void subtract_packed(const Block<T>& C, const T* A, const Block<const T>& B) {
  using R = RealOf<T>;
  constexpr std::size_t parts = lanes_per_entry<T>;
  const Shape shape{parts * B.rows, tile_rows<R>, parts * B.ld, parts * C.ld};
  subtract_tiles<tile_cols, R>({reinterpret_cast<R*>(C.data), parts * C.rows, C.cols, shape.ldc},
                               reinterpret_cast<const R*>(A), shape.depth * shape.lda,
                               reinterpret_cast<const R*>(B.data), shape);
}

template <Tuned T>
void subtract_unpacked(const Block<T>& C, const Block<const T>& A, const Block<const T>& B) {
  subtract_tiles<tile_cols>(C, A.data, tile_rows<T>, B.data, {A.cols, A.ld, B.ld, C.ld});
}

template <Tuned T>
void subtract_product(const Block<T>& C, const Block<const T>& A, const Block<const T>& B) {
  // Packing pays if A is used often enough, and is spread over more memory than the first cache holds.
  const bool spread = A.cols * A.ld * sizeof(T) > 32768 && A.cols > 8;
  T* const packed = spread && C.cols > 2 * tile_cols ? static_cast<T*>(workspace()) : nullptr;
  if (packed == nullptr) return subtract_unpacked(C, A, B);
  for (std::size_t k = 0; k < A.cols; k += block_depth<T>) {
    const std::size_t depth = least(block_depth<T>, A.cols - k);
    const std::size_t block_rows =
        block_bytes / (depth * lanes_per_entry<T> * sizeof(T) * tile_rows<T>)*tile_rows<T>;
    for (std::size_t i = 0; i < C.rows; i += block_rows) {
      const std::size_t rows = least(block_rows, C.rows - i);
      pack(A.part(i, k, rows, depth), packed);
      subtract_packed(C.row_range(i, i + rows), packed, B.row_range(k, k + depth));
    }
  }
}

}  // namespace LUFAC_ISA
}  // namespace lufac::kernels
