// The editor of a model's text, which marks a mistake at its place.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { diagnosticCount, setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Mistake } from "../engine";

const language = StreamLanguage.define({
  languageData: { commentTokens: { line: "#" } },
  token(stream) {
    if (stream.match(/^[#%].*/)) return "comment";
    if (stream.match(/^"[^"]*"/) || stream.match(/^(\d+\.?\d*|\.\d+)(e[-+]?\d+)?/i)) return "number";
    if (stream.match(/^(lagrangian|force|when|stop|mark|output|conserved|guess|data|for|if)\b/)) return "keyword";
    if (!stream.match(/^[\p{L}\d_]+/u)) stream.next();
    return null;
  },
});

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "#66707d" },
  { tag: tags.number, color: "#a8480a" },
  { tag: tags.keyword, color: "#005f96", fontWeight: "bold" },
]);

export class Editor {
  private readonly view: EditorView;
  private isBeingSet = false;

  constructor(parent: HTMLElement, onTyped: (text: string) => void) {
    const extensions = [
      [lineNumbers(), history(), bracketMatching(), language, syntaxHighlighting(colours), EditorView.lineWrapping],
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "The model's equations" }),
      EditorView.updateListener.of(
        ({ docChanged, state }) => docChanged && !this.isBeingSet && onTyped(state.doc.toString()),
      ),
    ];
    this.view = new EditorView({ parent, extensions });
  }

  /** Only what differs is replaced, so that the cursor and the scroll stay. */
  set(text: string): void {
    const [old, next] = [this.view.state.doc.toString(), text.replace(/\r\n?/g, "\n")];
    if (old === next) return;
    let [from, tail] = [0, 0];
    while (old[from] === next[from]) ++from;
    while (from + tail < Math.min(old.length, next.length) && old.at(-1 - tail) === next.at(-1 - tail)) ++tail;
    this.isBeingSet = true;
    this.view.dispatch({ changes: { from, to: old.length - tail, insert: next.slice(from, next.length - tail) } });
    this.isBeingSet = false;
  }

  mark(mistake?: Mistake): void {
    const { state } = this.view;
    if (!mistake && diagnosticCount(state) === 0) return;
    const diagnostics = [];
    if (mistake && mistake.line > 0) {
      const line = state.doc.line(Math.min(mistake.line, state.doc.lines));
      // The column counts characters, and the editor UTF-16's units.
      const before = [...line.text].slice(0, mistake.column - 1).join("").length;
      const word = /^([\p{L}\d_]+|.?)/u.exec(line.text.slice(before))![0];
      const from = line.from + before;
      diagnostics.push({ from, to: from + word.length, severity: "error" as const, message: mistake.message });
    }
    this.view.dispatch(setDiagnostics(state, diagnostics));
  }
}
