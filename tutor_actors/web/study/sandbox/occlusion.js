// Draws the masks of Anki's image occlusion. Each is an element whose attributes give its place as shares of the picture.
function maskPicture() {
  const box = document.getElementById("image-occlusion-container"), canvas = document.getElementById("image-occlusion-canvas");
  const picture = box?.querySelector("img");
  if (!picture || !canvas) return;
  const KINDS = { "cloze-inactive": ["inactive", "#ffeba2"], "cloze": ["active", "#ff8e8e"], "cloze-highlight": ["highlight", "#0000"] };
  const styled = (name) => getComputedStyle(canvas).getPropertyValue(name).trim();

  function outline(pen, shape, x, y) {
    pen.beginPath();
    if (shape.shape === "ellipse") pen.ellipse(x(shape.rx), y(shape.ry), x(shape.rx), y(shape.ry), 0, 0, 2 * Math.PI);
    else if (shape.shape === "polygon") {
      const points = (shape.points ?? "").trim().split(/\s+/).map((point) => point.split(",").map(Number));
      const [left, top] = [0, 1].map((axis) => Math.min(...points.map((point) => point[axis])));
      for (const [across, down] of points) pen.lineTo(x(across - left), y(down - top));
      pen.closePath();
    } else pen.rect(0, 0, x(shape.width), y(shape.height));
  }

  function label(pen, shape, size) {
    pen.font = `${size}px Arial, sans-serif`;
    pen.textBaseline = "top";
    shape.text.split("\n").forEach((line, row) => {
      pen.fillStyle = "#fff";
      pen.fillRect(0, 1.2 * size * row, pen.measureText(line).width + .2 * size, 1.2 * size);
      pen.fillStyle = shape.fill ?? "#000";
      pen.fillText(line, .1 * size, 1.2 * size * row + .1 * size);
    });
  }

  function draw() {
    if (!picture.naturalWidth) return;
    canvas.width = picture.clientWidth * devicePixelRatio;
    canvas.height = picture.clientHeight * devicePixelRatio;
    const pen = canvas.getContext("2d");
    for (const [name, [kind, usual]] of Object.entries(KINDS)) {
      for (const { dataset: shape } of document.querySelectorAll(`.${name}[data-shape]`)) {
        const inPixels = Math.max(shape.left, shape.top, shape.width ?? 0) > 2;  // as the first versions wrote them
        const x = (value) => value * canvas.width / (inPixels ? picture.naturalWidth : 1);
        const y = (value) => value * canvas.height / (inPixels ? picture.naturalHeight : 1);
        pen.resetTransform();
        pen.translate(x(shape.left), y(shape.top));
        pen.rotate((shape.angle ?? 0) / 10_000 * 2 * Math.PI);
        if (shape.shape === "text") {
          label(pen, shape, (shape.scale ?? 1) * (shape.fontSize ? y(shape.fontSize) : 40 * canvas.width / picture.naturalWidth));
        } else if (kind !== "inactive" || shape.occludeinactive === "1") {
          const [width, colour] = (styled(`--${kind}-shape-border`) || `1px ${kind === "highlight" ? "#ff8e8e" : "#212121"}`).split(" ");
          outline(pen, shape, x, y);
          pen.fillStyle = (kind === "inactive" && shape.fill) || styled(`--${kind}-shape-color`) || usual;
          Object.assign(pen, { strokeStyle: colour, lineWidth: parseFloat(width) * devicePixelRatio });
          pen.fill();
          pen.stroke();
        }
      }
    }
    box.classList.add("masked");
  }

  picture.addEventListener("load", draw);
  new ResizeObserver(draw).observe(picture);
  document.getElementById("toggle")?.addEventListener("click", () => { canvas.hidden = !canvas.hidden; });
}
