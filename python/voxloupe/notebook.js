// The page's end of a live view: it shows the frames that the viewer draws, and sends the pointer's events back.
// _frames.py carries both, and viewer/script/notebook_input.cpp applies the events.

const ACCENT = "#f2b84b";
const AXIS_COLORS = ["#f2635f", "#6fcf6a", "#5c9dff"];
const HANDLE_REACH = 15;
const WHEEL_NOTCH = 100; // pixels; a touchpad sends many small steps
const HINTS = {
  slice: "Wheel: step · Ctrl+wheel: zoom · Drag: pan · Right drag: contrast",
  "3d": "Drag: orbit · Yellow handles: push and tilt the plane · Wheel: zoom · Shift+drag: pan",
};

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// One batch of events is on its way at a time. Those that come meanwhile are merged, so that none piles up.
class Outbox {
  events = [];
  busy = false;

  constructor(model) {
    this.model = model;
  }

  add(event) {
    const last = this.events.at(-1);
    const merges = last?.kind === event.kind && last.pane === event.pane && last.ctrl === event.ctrl;
    if (merges && event.kind === "move") event.by = [last.by[0] + event.by[0], last.by[1] + event.by[1]];
    if (merges && event.kind === "wheel") event.amount += last.amount;
    if (merges) this.events.pop();
    this.events.push(event);
    if (!this.busy) this.flush();
  }

  flush() {
    this.busy = this.events.length > 0;
    if (this.busy) this.model.send({ type: "input", events: this.events.splice(0) });
  }
}

class Pane {
  frame = null;
  pointer = null; // of a drag
  wheel = 0;

  constructor(name, outbox, hint) {
    this.name = name;
    this.outbox = outbox;
    const canvas = (this.canvas = element("canvas", { tabIndex: 0, ariaLabel: HINTS[name] }));
    canvas.dataset.pane = name;
    canvas.addEventListener("pointerenter", () => hint(HINTS[name]));
    canvas.addEventListener("pointerdown", (event) => this.press(event));
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener("lostpointercapture", (event) => this.release(event));
    canvas.addEventListener("wheel", (event) => this.turnWheel(event), { passive: false });
    canvas.addEventListener("keydown", (event) => this.step(event));
    for (const type of ["contextmenu", "mousedown"]) canvas.addEventListener(type, keep);
  }

  // In the pixels of the frame.
  place(event) {
    const box = this.canvas.getBoundingClientRect();
    const [width, height] = this.frame?.size ?? [box.width, box.height];
    return [((event.clientX - box.left) * width) / box.width, ((event.clientY - box.top) * height) / box.height];
  }

  send(kind, event, more) {
    const keys = { shift: event.shiftKey, ctrl: event.ctrlKey || event.metaKey };
    this.outbox.add({ kind, pane: this.name, at: this.place(event), ...keys, ...more });
  }

  press(event) {
    this.canvas.focus({ preventScroll: true });
    this.canvas.setPointerCapture(event.pointerId);
    this.pointer = this.place(event);
    this.send("press", event, { button: event.button });
  }

  move(event) {
    const at = this.place(event);
    const from = this.pointer ?? at;
    if (this.pointer || this.name === "slice") this.send("move", event, { by: [at[0] - from[0], at[1] - from[1]] });
    if (this.pointer) return void (this.pointer = at);
    const reach = HANDLE_REACH * this.scale();
    const isNear = (handle) => Math.hypot(handle.at[0] - at[0], handle.at[1] - at[1]) <= reach;
    this.canvas.style.cursor = this.frame?.marks?.handles?.some(isNear) ? "pointer" : "";
  }

  release(event) {
    this.pointer = null;
    this.send("release", event);
  }

  turnWheel(event) {
    keep(event);
    const isNotch = event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL || Math.abs(event.deltaY) >= WHEEL_NOTCH / 2;
    const notches = Math.sign(event.deltaY) * Math.max(Math.round(Math.abs(event.deltaY) / 120), 1);
    this.wheel -= isNotch ? notches : event.deltaY / WHEEL_NOTCH;
    const steps = (this.name === "slice") !== (event.ctrlKey || event.metaKey);
    const amount = steps ? Math.trunc(this.wheel) : this.wheel;
    this.wheel -= amount;
    if (amount !== 0) this.send("wheel", event, { amount });
  }

  step(event) {
    const amount = { ArrowUp: 1, ArrowDown: -1, PageUp: 10, PageDown: -10 }[event.key];
    if (!amount) return;
    keep(event);
    this.outbox.add({ kind: "wheel", pane: this.name, ctrl: this.name === "3d", amount });
  }

  scale() {
    return this.canvas.height / (this.canvas.clientHeight || this.canvas.height);
  }

  draw(frame, picture) {
    this.frame = frame;
    const { canvas } = this;
    if (canvas.width !== frame.size[0] || canvas.height !== frame.size[1]) [canvas.width, canvas.height] = frame.size;
    const pen = canvas.getContext("2d", { alpha: false });
    pen.resetTransform();
    if (picture) pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
    else pen.clearRect(0, 0, canvas.width, canvas.height);
    const scale = this.scale();
    pen.scale(scale, scale);
    drawMarks(pen, frame, scale);
  }
}

// The notebook would otherwise scroll, select the cell or open its menu.
function keep(event) {
  event.preventDefault();
  event.stopPropagation();
}

function drawMarks(pen, { size, note, marks = {}, controls }, scale) {
  const [width, height] = size.map((side) => side / scale);
  Object.assign(pen, { font: "12px system-ui, sans-serif", textBaseline: "middle", textAlign: "left" });
  const write = (text, x, y, textAlign) => {
    const length = Math.min(pen.measureText(text).width, width - 20);
    const left = textAlign === "center" ? x - length / 2 : x;
    pen.fillStyle = "#0d0e10b0";
    pen.fillRect(left - 4, y - 9, length + 8, 17);
    pen.fillStyle = "#e6e7ea";
    pen.fillText(text, left, y, width - 20);
  };
  const line = (x0, y0, x1, y1, strokeStyle) => {
    Object.assign(pen, { strokeStyle, lineWidth: 2 });
    pen.stroke(new Path2D(`M${x0} ${y0}L${x1} ${y1}`));
  };
  const disc = (x, y, radius, fillStyle) => {
    pen.fillStyle = fillStyle;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
  };

  if (marks.title) write(marks.title, 10, 15, "left");
  if (note) write(note, ...(marks.title ? [10, 33, "left"] : [width / 2, height / 2, "center"]));
  if (marks.letters) {
    write(marks.letters[0], 10, height / 2, "left");
    write(marks.letters[1], width / 2, 15, "center");
  }
  if (marks.bar) {
    line(10, height - 10, 10 + marks.bar[0] / scale, height - 10, "#9a9ea8");
    write(marks.bar[1], 10, height - 22, "left");
  }
  for (const { push, at, motion } of marks.handles ?? []) {
    const [x, y] = at.map((place) => place / scale);
    disc(x, y, push ? 11.5 : 6, "#0d0e10cc");
    disc(x, y, push ? 10 : 4.5, ACCENT);
    if (!push) continue;
    pen.save();
    pen.translate(x, y);
    pen.rotate(Math.atan2(motion[1], motion[0]));
    pen.fillStyle = "#0d0e10";
    pen.fill(new Path2D("M1.5 -4v8l5 -4zM-1.5 -4v8l-5 -4z"));
    pen.restore();
  }
  const axes = (marks.axes ?? []).map((tip, axis) => [...tip, axis]).sort((a, b) => b[2] - a[2]);
  for (const [right, down, , axis] of axes) {
    const [x, y] = [width - 42 + 26 * right, height - 42 + 26 * down];
    line(width - 42, height - 42, x, y, AXIS_COLORS[axis]);
    disc(x, y, 8.5, AXIS_COLORS[axis]);
    Object.assign(pen, { textAlign: "center", fillStyle: "#0d0e10" });
    pen.fillText((controls.oriented ? "RAS" : "XYZ")[axis], x, y + 0.5);
  }
}

// The buttons and sliders. `show` brings them up to date with a frame.
function makeControls(outbox, choosePanes) {
  const send = (kind, amount) => outbox.add({ kind, amount: Number(amount) });
  const press = (button, pressed) => button.setAttribute("aria-pressed", pressed);
  const button = (text, title, onclick) => element("button", { title, onclick }, text);
  const choice = (title, texts, choose) => texts.map((text, index) => button(text, title, () => choose(index)));
  const toggle = (kind, text, title) =>
    button(text, title, (event) => send(kind, event.target.getAttribute("aria-pressed") !== "true"));
  const slider = (kind, ariaLabel) =>
    element("input", { type: "range", ariaLabel, oninput: (event) => send(kind, event.target.value) });
  const slide = (input, value, count) => {
    input.max = count - 1;
    if (!input.matches(":active")) input.value = value;
    input.parentNode.hidden = !(count > 1);
  };

  const layouts = ["both", "slice", "3d"];
  const panes = choice("The panes", ["Both", "Slice", "3D"], (index) => choosePanes(layouts[index]));
  const axes = choice("Cut across this axis", ["X", "Y", "Z"], (index) => send("axis", index));
  const modes = choice("How 3D is drawn", ["Volume", "MIP", "Surface"], (index) => send("mode", index));
  const plane = toggle("show_plane", "Plane", "Draw the slice in 3D");
  const cut = toggle("cut_at_plane", "Cut", "Leave out what is in front of the plane");
  const reset = button("Reset", "Fit the plane and the camera again", () => send("reset", 0));
  const index = slider("index", "Slice");
  const frame = slider("frame", "Frame");
  const group = (...parts) => element("span", {}, ...parts);

  return {
    above: [panes, axes, modes, [plane, cut], [reset]].map((parts) => group(...parts)),
    below: [group("Slice", index), Object.assign(group("Frame", frame), { hidden: true })],
    showPanes: (layout) => panes.forEach((one, place) => press(one, layouts[place] === layout)),
    show(state) {
      axes.forEach((one, axis) => {
        const text = (state.oriented ? ["Sagittal", "Coronal", "Axial"] : "XYZ")[axis];
        if (one.textContent !== text) one.textContent = text;
        press(one, axis === state.axis);
      });
      modes.forEach((one, place) => press(one, ["dvr", "mip", "iso"][place] === state.mode));
      press(plane, state.show_plane);
      press(cut, state.cut_at_plane);
      slide(index, state.index, state.count);
      slide(frame, state.frame, state.frames);
    },
  };
}

const pixelScale = () => Math.min(window.devicePixelRatio, 2);

function render({ model, el }, wanted) {
  const outbox = new Outbox(model);
  const status = element("output");
  const tell = (text) => (status.textContent = text);
  const panes = { slice: new Pane("slice", outbox, tell), "3d": new Pane("3d", outbox, tell) };
  const controls = makeControls(outbox, choosePanes);
  const area = element("div", { className: "voxloupe-panes" }, panes.slice.canvas, panes["3d"].canvas);
  const bar = (...parts) => element("div", { className: "voxloupe-bar" }, ...parts);
  const root = element("div", { className: "voxloupe waiting" }, bar(...controls.above), area);
  root.append(bar(...controls.below, status));
  root.dataset.lmSuppressShortcuts = true;
  root.style.maxWidth = `${model.get("size")[0]}px`;
  area.style.height = `${model.get("size")[1]}px`;
  el.append(root);

  // A view that has scrolled away asks for no frames.
  let isSeen = false;
  let asked = "";
  function askForPanes() {
    const scale = pixelScale();
    const sizes = {};
    for (const { name, canvas } of Object.values(panes)) {
      const size = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.min(Math.round(side * scale), 4096));
      if (isSeen && size[0] > 0) sizes[name] = size;
    }
    const wish = JSON.stringify([sizes, scale]);
    if (asked !== wish && (asked || isSeen)) want(sizes);
    if (asked || isSeen) asked = wish;
  }

  // Where two places show one pane, the later wish sets its size.
  function want(sizes) {
    wanted.delete(root);
    if (Object.keys(sizes).length > 0) wanted.set(root, sizes);
    model.send({ type: "panes", panes: Object.assign({}, ...wanted.values()), scale: pixelScale() });
  }

  function choosePanes(layout) {
    for (const { name, canvas } of Object.values(panes)) canvas.hidden = layout !== "both" && layout !== name;
    controls.showPanes(layout);
    askForPanes();
  }

  let drawing = Promise.resolve(); // so that frames are drawn in the order of their coming
  async function showFrame(frame, [bytes]) {
    const picture = bytes && (await createImageBitmap(new Blob([bytes])).catch(() => null));
    panes[frame.pane].draw(frame, picture);
    picture?.close();
    if (frame.controls) controls.show(frame.controls);
    if (root.classList.contains("waiting") && model.get("still")) {
      const still = `img.${model.get("still")}`;
      root.append(element("style", {}, `${still}, .jp-OutputArea-child:has(${still}) { display: none; }`));
    }
    root.classList.remove("waiting");
    // A tab that is hidden gets no more until it is shown again.
    const answer = () => model.send({ type: "shown", number: frame.number });
    document.hidden ? requestAnimationFrame(answer) : answer();
    root.dispatchEvent(new CustomEvent("voxloupe-frame", { bubbles: true, detail: frame }));
  }

  function takeMessage(message, buffers) {
    if (message.type === "frame") return void (drawing = drawing.then(() => showFrame(message, buffers ?? [])));
    if (typeof message.readout === "string") tell(message.readout || HINTS.slice);
    if (message.type === "closed") root.classList.add("closed");
    else outbox.flush();
  }

  const sight = new IntersectionObserver((entries) => {
    isSeen = entries.at(-1).isIntersecting;
    askForPanes();
  });
  const resizing = new ResizeObserver(askForPanes);
  model.on("msg:custom", takeMessage);
  choosePanes(model.get("panes"));
  tell(HINTS["3d"]);
  sight.observe(root);
  resizing.observe(area);

  return () => {
    sight.disconnect();
    resizing.disconnect();
    model.off("msg:custom", takeMessage);
    want({});
  };
}

// A widget may be shown in several places at once. `wanted` has the sizes of the panes that each of them needs.
export default () => {
  const wanted = new Map();
  return { render: (view) => render(view, wanted) };
};
