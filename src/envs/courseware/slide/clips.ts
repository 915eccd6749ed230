/** The shapes that a picture can be cut to. Corners are x and y, in percent of its box. */
const POLYGONS = {
  rect2: "0,0 80,0 100,20 100,100 0,100",
  rect3: "0,0 80,0 100,20 100,100 20,100 0,80",
  triangle: "50,0 100,100 0,100",
  triangle2: "0,0 100,0 50,100",
  triangle3: "0,0 100,100 0,100",
  rhombus: "50,0 100,50 50,100 0,50",
  pentagon: "50,0 100,38 82,100 18,100 0,38",
  hexagon: "20,0 80,0 100,50 80,100 20,100 0,50",
  heptagon: "50,0 90,20 100,60 75,100 25,100 0,60 10,20",
  octagon: "30,0 70,0 100,30 100,70 70,100 30,100 0,70 0,30",
  chevron: "0,0 75,0 100,50 75,100 0,100 25,50",
  point: "0,0 75,0 100,50 75,100 0,100",
  arrow: "0,20 60,20 60,0 100,50 60,100 60,80 0,80",
  parallelogram: "30,0 100,0 70,100 0,100",
  parallelogram2: "0,0 70,0 100,100 30,100",
  trapezoid: "25,0 75,0 100,100 0,100",
  trapezoid2: "0,0 100,0 75,100 25,100",
};

type Polygon = keyof typeof POLYGONS;

export const CLIP_SHAPES = ["rect", "roundRect", "ellipse", ...(Object.keys(POLYGONS) as Polygon[])] as const;

/** SVG path data, in px. */
export function clipPath(shape: (typeof CLIP_SHAPES)[number], width: number, height: number, radius = 0): string {
  if (shape !== "rect" && shape !== "roundRect" && shape !== "ellipse")
    return `M${POLYGONS[shape].replace(/(\d+),(\d+)/g, (_, x, y) => `${(x * width) / 100},${(y * height) / 100}`)}Z`;
  const round = Math.min(radius || (shape === "roundRect" ? 10 : 0), width / 2, height / 2);
  const [x, y] = shape === "ellipse" ? [width / 2, height / 2] : [round, round];
  const arc = `A${x} ${y} 0 0 1`;
  return `M${x} 0H${width - x}${arc} ${width} ${y}V${height - y}${arc} ${width - x} ${height}H${x}${arc} 0 ${height - y}V${y}${arc} ${x} 0Z`;
}
