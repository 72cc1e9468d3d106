// Draws a figure on a canvas, with its legend, so that a saved picture is complete.
import { scaleLinear, scaleLog } from "d3-scale";
import { rounded } from "../dom";
import type { Curve, Range } from "../jobs";

/** Okabe and Ito's, which stay distinct for colour-blind readers, and enough more for every method. */
const colours = "#0072B2 #D55E00 #009E73 #CC79A7 #E69F00 #56B4E9 #000000 #8C510A #332288 #999933 #882255".split(" ");
export const colour = (k: number) => colours[k % colours.length];
export const grey = "#b9bec6";
const ink = "#3c4654";

export interface Axis {
  label: string;
  isLog?: boolean;
  /** By default that of the curves. */
  range?: Range;
}

export interface Figure {
  x: Axis;
  y: Axis;
  curves: Curve[];
  hasEqualScales?: boolean;
  /** The times beyond the horizon. */
  shaded?: Range;
}

export function rangeOf(arrays: ArrayLike<number>[], isLog = false, margin = 0.05): Range {
  let [low, high] = [Infinity, -Infinity];
  for (const values of arrays) {
    for (let k = 0; k < values.length; ++k) {
      const value = values[k];
      if (!(Math.abs(value) < 1e300) || (isLog && value <= 0)) continue;
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  if (low > high) return isLog ? [1e-16, 1] : [-1, 1];
  if (isLog) return [low / 2, high * 2];
  // What is constant to rounding is drawn as constant.
  const extra = high - low > 1e-9 * Math.abs(high) ? margin * (high - low) : 0.1 * Math.abs(high) || 1;
  return [low - extra, high + extra];
}

function scaleOf(axis: Axis, range: Range, pixels: Range, pixelsPerTick: number) {
  const scale = (axis.isLog ? scaleLog() : scaleLinear()).domain(range).range(pixels);
  const count = Math.max(3, Math.abs(pixels[1] - pixels[0]) / pixelsPerTick);
  const isLabelled = scale.tickFormat(count);
  const ticks = scale.ticks(count).filter((tick) => isLabelled(tick) !== "");
  // d3's own mapping is too slow for a hundred thousand points.
  const [from, to] = axis.isLog ? range.map(Math.log) : range;
  const slope = (pixels[1] - pixels[0]) / (to - from);
  const place = (value: number) => pixels[0] + slope * ((axis.isLog ? Math.log(value) : value) - from);
  const label = (tick: number) => rounded(tick, Math.abs(tick) >= 1e6 && Number(tick.toPrecision(4)) === tick ? 4 : 12);
  return { range, ticks, label, place, valueAt: (pixel: number) => scale.invert(pixel) };
}
export type Scales = Record<"x" | "y", ReturnType<typeof scaleOf>>;

function trace(pen: CanvasRenderingContext2D, { x, y }: Scales, curve: Curve, first: number, end: number): void {
  // A browser takes far longer over one long path that crosses itself than over its pieces.
  const piece = 256;
  let [lastX, lastY, count] = [NaN, NaN, 0];
  pen.beginPath();
  for (let k = first; k < end; ++k) {
    const px = x.place(curve.x[k]);
    const py = y.place(curve.y[k]);
    const goesOn = k + 1 < end && !Number.isNaN(curve.x[k + 1] + curve.y[k + 1]);
    if (goesOn && Math.abs(px - lastX) + Math.abs(py - lastY) < 1.5) continue;
    if (curve.isMarks) {
      pen.moveTo(px, py);
      pen.arc(px, py, curve.width ?? 2, 0, 2 * Math.PI);
    } else if (Number.isFinite(lastX + lastY)) pen.lineTo(px, py);
    else pen.moveTo(px, py);
    lastX = px;
    lastY = py;
    if (curve.isMarks || ++count % piece !== 0) continue;
    pen.stroke();
    pen.beginPath();
    pen.moveTo(px, py);
  }
  if (curve.isMarks) pen.fill();
  else pen.stroke();
}

/** Returns the height that it takes. */
function drawLegend(pen: CanvasRenderingContext2D, curves: Curve[], width: number): number {
  const entries = new Map(curves.flatMap((curve) => (curve.label ? [[curve.label, curve.colour]] : [])));
  if (curves.some((curve) => (curve.greyFrom ?? Infinity) < curve.x.length)) entries.set("beyond the horizon", grey);
  let [left, top] = [12, 10];
  for (const [label, paint] of [...entries].slice(0, 16)) {
    const length = pen.measureText(label).width + 28;
    if (left + length > width) [left, top] = [12, top + 16];
    pen.fillStyle = paint;
    pen.fillRect(left, top - 2, 12, 4);
    pen.fillStyle = ink;
    pen.fillText(label, left + 16, top);
    left += length;
  }
  return top + 13;
}

export function drawFigure(canvas: HTMLCanvasElement, figure: Figure, zoom?: Range[]): Scales {
  const { clientWidth: width, clientHeight: height } = canvas;
  const pixels = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels;
  const pen = canvas.getContext("2d")!;
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, {
    font: "12px system-ui, sans-serif",
    textBaseline: "middle",
    fillStyle: "white",
    lineJoin: "bevel",
  });
  pen.fillRect(0, 0, width, height);

  const [top, bottom, right] = [drawLegend(pen, figure.curves, width), height - 38, width - 16];
  let [xRange, yRange] =
    zoom ??
    (["x", "y"] as const).map(
      (key) =>
        figure[key].range ??
        rangeOf(
          figure.curves.map((curve) => curve[key]),
          figure[key].isLog,
        ),
    );
  let y = scaleOf(figure.y, yRange, [bottom, top], 45);
  const left = 30 + Math.max(22, ...y.ticks.map((tick) => pen.measureText(y.label(tick)).width));
  if (figure.hasEqualScales) {
    const unit = Math.max((xRange[1] - xRange[0]) / (right - left), (yRange[1] - yRange[0]) / (bottom - top));
    const widened = ([low, high]: Range, pixels: number): Range => [
      (low + high - unit * pixels) / 2,
      (low + high + unit * pixels) / 2,
    ];
    [xRange, yRange] = [widened(xRange, right - left), widened(yRange, bottom - top)];
    y = scaleOf(figure.y, yRange, [bottom, top], 45);
  }
  const x = scaleOf(figure.x, xRange, [left, right], 80);

  pen.save();
  pen.beginPath();
  pen.rect(left, top, right - left, bottom - top);
  pen.clip();
  pen.fillStyle = "#f3f4f6";
  if (figure.shaded)
    pen.fillRect(x.place(figure.shaded[0]), top, x.place(figure.shaded[1]) - x.place(figure.shaded[0]), height);
  pen.fillStyle = "#e6e9ed";
  for (const tick of x.ticks) pen.fillRect(Math.round(x.place(tick)), top, 1, height);
  for (const tick of y.ticks) pen.fillRect(left, Math.round(y.place(tick)), width, 1);
  Object.assign(pen, { strokeStyle: grey, fillStyle: grey, lineWidth: 1 / devicePixelRatio });
  for (const curve of figure.curves) {
    if (curve.greyFrom !== undefined) trace(pen, { x, y }, curve, Math.max(0, curve.greyFrom - 1), curve.x.length);
  }
  for (const curve of figure.curves) {
    // The thinnest lines are drawn many times as quickly.
    const lineWidth = curve.width ?? ((curve.greyFrom ?? curve.x.length) > 6000 ? 1 : 1.5);
    Object.assign(pen, { strokeStyle: curve.colour, fillStyle: curve.colour, lineWidth });
    trace(pen, { x, y }, curve, 0, curve.greyFrom ?? curve.x.length);
  }
  pen.restore();

  Object.assign(pen, { strokeStyle: "#aab1bb", fillStyle: ink, textAlign: "right" });
  pen.strokeRect(Math.round(left) - 0.5, top - 0.5, right - Math.round(left) + 1, bottom - top + 1);
  for (const tick of y.ticks) pen.fillText(y.label(tick), left - 6, y.place(tick));
  pen.textAlign = "center";
  for (const tick of x.ticks) pen.fillText(x.label(tick), x.place(tick), bottom + 12);
  pen.fillText(figure.x.label, (left + right) / 2, bottom + 29);
  pen.rotate(-Math.PI / 2);
  pen.fillText(figure.y.label, -(top + bottom) / 2, 11);
  return { x, y };
}
