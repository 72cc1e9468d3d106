// The double pendulum in motion: one for each run, all on one clock.
import { element } from "../dom";
import type { Curve, Run } from "../jobs";
import { grey } from "./canvas";
import { Plot } from "./plot";
import { column } from "./runs";

export interface Painted {
  run: Run;
  colour: string;
  label: string;
}

const plot = new Plot("swing");
const clock = element<HTMLInputElement>("clock");
const trailSeconds = 1.5;
let pendulums: Painted[] = [];
let isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches;
let isInSight = true;
let [now, lastFrame, nextFrame] = [0, 0, 0];

function curvesOf({ run, colour }: Painted): Curve[] {
  const { t } = run;
  const next = t.findIndex((time) => time > now);
  if (next < 1) return [];
  const part = (now - t[next - 1]) / (t[next] - t[next - 1]);
  const at = (name: string) => column(run, name)[next - 1] * (1 - part) + column(run, name)[next] * part;
  const first = t.findIndex((time) => time > now - trailSeconds);
  const trail = (name: string) => [...column(run, name).subarray(first, next), at(name)];
  const [x, y] = [
    [0, at("x1"), at("x2")],
    [0, at("y1"), at("y2")],
  ];
  const isTrue = now <= (run.horizon ?? Infinity);
  const paint = isTrue ? colour : "#8b929c";
  return [
    { x: trail("x2"), y: trail("y2"), colour: isTrue ? colour + "66" : grey },
    { x, y, colour: paint, width: 3 },
    { x: x.slice(1), y: y.slice(1), colour: paint, width: 8, isMarks: true },
  ];
}

function draw(): void {
  if (pendulums.length === 0) return;
  const [x1, y1, x2, y2] = ["x1", "y1", "x2", "y2"].map((name) => column(pendulums[0].run, name)[0]);
  const reach = 1.08 * (Math.hypot(x1, y1) + Math.hypot(x2 - x1, y2 - y1)) || 1;
  const pivot = { x: [0], y: [0], colour: "#000", width: 3, isMarks: true };
  const axis = (label: string) => ({ label, range: [-reach, reach] as [number, number] });
  plot.draw({
    x: axis("x (m)"),
    y: axis("y (m)"),
    hasEqualScales: true,
    curves: [...pendulums.flatMap(curvesOf), pivot],
  });
  clock.value = String(now);
  for (const [id, text] of Object.entries({ time: `t = ${now.toFixed(1)} s`, play: isPlaying ? "Pause" : "Play" })) {
    if (element(id).textContent !== text) element(id).textContent = text;
  }
}

function advance(frame: number): void {
  now += Math.min(frame - lastFrame, 100) / 1000;
  if (now >= Number(clock.max)) now = 0;
  lastFrame = frame;
  animate();
}

/** Frames are asked for only while they can be seen. */
function animate(): void {
  draw();
  cancelAnimationFrame(nextFrame);
  if (isPlaying && isInSight && pendulums.length > 0) nextFrame = requestAnimationFrame(advance);
}

export function swing(runs: Painted[], fromStart: boolean): void {
  pendulums = runs;
  clock.max = String(Math.max(0, ...runs.map(({ run }) => run.tFinal)));
  if (fromStart) now = 0;
  animate();
}

element("play").onclick = () => {
  isPlaying = !isPlaying;
  animate();
};
clock.oninput = () => {
  now = Number(clock.value);
  draw();
};
new IntersectionObserver((changes) => {
  isInSight = changes.at(-1)!.isIntersecting;
  animate();
}).observe(element("swing"));
