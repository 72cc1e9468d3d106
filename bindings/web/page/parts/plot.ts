// A figure that can be zoomed, saved and pointed at, by mouse, finger or keyboard.
import { element, make, rounded } from "../dom";
import { saveFile } from "../files";
import type { Range } from "../jobs";
import { drawFigure, type Figure, type Scales } from "./canvas";

type Spot = [number, number];

export class Plot {
  onPick?: (x: number, y: number) => void;
  onZoom?: () => void;
  zoom?: Range[];
  private figure?: Figure;
  private scales?: Scales;
  private cursor?: Spot;
  private anchor?: Spot;
  private readonly canvas = make("canvas", { tabIndex: 0, role: "img" });
  private readonly marker = make("div", { className: "marker", hidden: true });
  private readonly readout = make("span", { className: "readout" });

  /** The element is a figure with a caption. */
  constructor(id: string) {
    const caption = element(id).querySelector("figcaption")!;
    const title = caption.textContent;
    const tool = (text: string, purpose: string, onclick: () => void) =>
      make("button", { onclick, title: purpose, ariaLabel: `${purpose}: ${title}` }, text);
    caption.append(
      make(
        "span",
        { className: "tools" },
        tool("+", "Zoom in", () => this.zoomBy(0.5)),
        tool("−", "Zoom out", () => this.zoomBy(2)),
        tool("↺", "Show all", () => this.zoomTo(undefined)),
        tool("PNG", "Save PNG", () => this.canvas.toBlob((blob) => blob && saveFile(`${id}.png`, blob))),
      ),
    );
    caption.after(make("div", { className: "frame" }, this.canvas, this.marker, this.readout));
    this.canvas.ariaLabel = `${title}. The arrow keys move a cursor.`;
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
    this.listen();
  }

  draw(figure: Figure): void {
    const axes = (one?: Figure) => String([one?.x.label, one?.y.label, one?.x.isLog]);
    if (axes(figure) !== axes(this.figure)) this.zoom = undefined;
    this.figure = figure;
    this.redraw();
  }

  private redraw(): void {
    if (this.figure && this.canvas.clientWidth > 0) this.scales = drawFigure(this.canvas, this.figure, this.zoom);
  }

  private zoomTo(box?: Range[]): void {
    if (box?.some(([low, high]) => !(high - low > 1e-11 * Math.abs(high) && Number.isFinite(high - low)))) return;
    this.zoom = box;
    this.redraw();
    this.onZoom?.();
  }

  private zoomBy(factor: number): void {
    if (!this.scales) return;
    this.zoomTo(
      [this.scales.x, this.scales.y].map(({ range, place, valueAt }, k): Range => {
        const [from, to] = range.map(place);
        const centre = this.cursor?.[k] ?? (from + to) / 2;
        return [valueAt(centre + factor * (from - centre)), valueAt(centre + factor * (to - centre))];
      }),
    );
  }

  private valuesAt([x, y]: Spot): Spot {
    return this.scales ? [this.scales.x.valueAt(x), this.scales.y.valueAt(y)] : [NaN, NaN];
  }

  private point(spot?: Spot): void {
    this.cursor = spot;
    this.marker.hidden = !spot;
    this.readout.textContent = spot
      ? this.valuesAt(spot)
          .map((value) => rounded(value, 4))
          .join(", ")
      : "";
    if (!spot) return;
    const [[x, y], [x0, y0]] = [spot, this.anchor ?? spot];
    const [left, top, width, height] = [Math.min(x, x0), Math.min(y, y0), Math.abs(x - x0), Math.abs(y - y0)].map(
      (size) => `${size}px`,
    );
    Object.assign(this.marker.style, { left, top, width, height });
  }

  private listen(): void {
    const { canvas } = this;
    canvas.onpointermove = (event) => this.point([event.offsetX, event.offsetY]);
    canvas.onpointerdown = (event) => (this.anchor = event.button === 0 ? [event.offsetX, event.offsetY] : undefined);
    canvas.onpointerleave = canvas.onblur = () => this.point((this.anchor = undefined));
    canvas.onpointerup = ({ offsetX, offsetY }) => {
      const anchor = this.anchor;
      if (!anchor) return;
      this.point((this.anchor = undefined));
      const [from, to] = [this.valuesAt(anchor), this.valuesAt([offsetX, offsetY])];
      if (Math.hypot(offsetX - anchor[0], offsetY - anchor[1]) < 8) this.onPick?.(...to);
      else this.zoomTo([0, 1].map((k) => [Math.min(from[k], to[k]), Math.max(from[k], to[k])]));
    };
    canvas.onkeydown = (event) => {
      const [x, y] = this.cursor ?? [canvas.clientWidth / 2, canvas.clientHeight / 2];
      const stride = event.shiftKey ? 1 : 10;
      const moved = (place: number, size: number, more: string, less: string) =>
        Math.max(0, Math.min(size, place + (event.key === more ? stride : event.key === less ? -stride : 0)));
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === "Enter") this.onPick?.(...this.valuesAt([x, y]));
      else if (event.key === "+" || event.key === "-") this.zoomBy(event.key === "+" ? 0.5 : 2);
      else if (!event.key.startsWith("Arrow")) return;
      event.preventDefault();
      this.point([
        moved(x, canvas.clientWidth, "ArrowRight", "ArrowLeft"),
        moved(y, canvas.clientHeight, "ArrowDown", "ArrowUp"),
      ]);
    };
  }
}
