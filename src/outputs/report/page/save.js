// Taking figures and tables out of the page.
import { button, html, svg, widthOf } from "./dom.js";

const margin = 14;
const lineHeight = 19;
const pixelsPerUnit = 3;

/** What a drawing takes from the page's style sheet, and so has to carry with it. */
const paintProperties = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-width",
  "stroke-opacity",
  "stroke-dasharray",
  "paint-order",
];
const textProperties = ["font-family", "font-size", "font-weight", "text-anchor"];

/** @param {string} name @param {Blob} blob */
function download(name, blob) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: `gapsim-${name}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A spreadsheet would run text that begins like a formula. @param {Cell} cell */
function csvCell(cell) {
  const text = typeof cell === "string" && /^[=+\-@\t\r]/.test(cell) ? `'${cell}` : String(cell ?? "");
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {string} name @param {() => Cell[][]} rows The heading first. */
function csvButton(name, rows) {
  return button(`save-${name}-csv`, "CSV", "Save the numbers as a table", () => {
    const lines = rows().map((row) => `${row.map(csvCell).join(",")}\r\n`);
    download(`${name}.csv`, new Blob(lines, { type: "text/csv" }));
  });
}

/** @param {string} name @param {() => Cell[][]} rows */
export function saveTable(name, rows, label = "save as") {
  return html("span", { class: "save" }, label, csvButton(name, rows));
}

/** Lays boxes out in lines. @param {{element: SVGElement, width: number, height: number}[]} boxes @param {number} top @param {number} width */
function flow(boxes, top, width) {
  let [x, y, bottom] = [0, top, top];
  const elements = boxes.map((box) => {
    if (x > 0 && x + box.width > width) [x, y] = [0, bottom];
    const element = svg("g", { transform: `translate(${margin + x} ${y})` }, box.element);
    x += box.width + margin;
    bottom = Math.max(bottom, y + box.height);
    return element;
  });
  return { elements, bottom };
}

/** The title, the legend and the drawings, in one. @param {Figure} figure */
function compose({ title, items = [], captions = [], drawings }) {
  const panels = drawings().map((element, index) => {
    const [, , width, height] = (element.getAttribute("viewBox") ?? "").split(" ").map(Number);
    for (const [name, size] of Object.entries({ width, height })) element.setAttribute(name, String(size));
    if (!captions[index]) return { element, width, height: height + margin };
    element.setAttribute("y", String(lineHeight));
    const caption = svg("text", { y: 13, "font-size": 14, "font-weight": 600 }, captions[index]);
    return {
      element: svg("g", {}, caption, element),
      width: Math.max(width, 1.15 * widthOf(captions[index], 14)),
      height: lineHeight + height + margin,
    };
  });
  const labels = items.map(({ text, width, swatch }) => ({
    element: svg("g", {}, swatch(), svg("text", { x: width && width + 5, y: 10.5, "font-size": 12 }, text)),
    width: width + 5 + widthOf(text),
    height: lineHeight,
  }));
  const twoAbreast = panels.slice(0, 2).reduce((sum, panel) => sum + panel.width + margin, -margin);
  const width = Math.ceil(Math.max(twoAbreast, 1.15 * widthOf(title, 16), ...labels.map((label) => label.width)));
  const above = flow(labels, margin + lineHeight + 6, width);
  const below = flow(panels, above.bottom + 4, width);
  const size = { width: width + 2 * margin, height: Math.ceil(below.bottom) };
  const drawing = svg(
    "svg",
    { ...size, viewBox: `0 0 ${size.width} ${size.height}` },
    svg("rect", { ...size, fill: "#fff" }),
    svg("text", { x: margin, y: margin + 12, "font-size": 16, "font-weight": 600 }, title),
    ...above.elements,
    ...below.elements,
  );
  return { drawing, ...size };
}

/** A file that needs no style sheet: dark on white, whatever the page's theme. @param {Figure} figure */
function standalone(figure) {
  const { drawing, width, height } = compose(figure);
  const stand = html("div", { class: "for-print" }, drawing);
  document.body.append(stand);
  const looks = [...drawing.querySelectorAll("rect, circle, line, path, polygon, polyline, text")].map((element) => {
    const style = getComputedStyle(element);
    const names = [...paintProperties, "opacity", ...(element.tagName === "text" ? textProperties : [])];
    return { element, values: names.map((name) => [name, style.getPropertyValue(name)]) };
  });
  stand.remove();
  for (const element of drawing.querySelectorAll("*")) {
    for (const name of ["class", "id", "style", "color", "tabindex", "role"]) element.removeAttribute(name);
  }
  for (const { element, values } of looks) for (const [name, value] of values) element.setAttribute(name, value);
  return { text: new XMLSerializer().serializeToString(drawing), width, height };
}

/** @param {Figure} figure */
async function savePng(figure) {
  const { text, width, height } = standalone(figure);
  const image = html("img", { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const canvas = html("canvas", { width: pixelsPerUnit * width, height: pixelsPerUnit * height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => blob && download(`${figure.name}.png`, blob));
}

/** @param {Figure} figure */
export function saveFigure(figure) {
  const { name, table } = figure;
  return html(
    "span",
    { class: "save" },
    "save as",
    button(`save-${name}-svg`, "SVG", "Save the figure for a paper", () =>
      download(`${name}.svg`, new Blob([standalone(figure).text], { type: "image/svg+xml" })),
    ),
    button(`save-${name}-png`, "PNG", "Save the figure for a slide", () => savePng(figure)),
    table && csvButton(name, table),
  );
}
