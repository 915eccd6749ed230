/** Quantitative laws to teach. Words are in English, then Chinese. */

export type Words = [en: string, zh: string];

export interface Variable {
  name: string;
  label: Words;
  unit: string;
  /** A brief's slider covers a part of this range, in whole steps. */
  range: [min: number, max: number, step: number];
}

export interface Quantity {
  name: string;
  label: Words;
  unit: string;
  /** JavaScript, with the names of Math and of the variables. */
  formula: string;
  compute(x: number, y: number): number;
}

export interface Subject {
  field: string;
  title: Words;
  idea: Words;
  latex: string;
  variables: [Variable, Variable];
  /** The first rises or falls with the first variable. Two add up to a total that the first variable leaves alone. */
  quantities: Quantity[];
}

const words = (text: string): Words => text.split("|") as Words;
const variable = (name: string, label: string, unit: string, ...range: Variable["range"]): Variable => ({
  name,
  label: words(label),
  unit,
  range,
});
const quantity = (
  name: string,
  label: string,
  unit: string,
  formula: string,
  compute: Quantity["compute"],
): Quantity => ({ name, label: words(label), unit, formula, compute });

function subject(
  field: string,
  title: string,
  idea: string,
  latex: string,
  variables: Subject["variables"],
  ...quantities: Quantity[]
): Subject {
  return { field, title: words(title), idea: words(idea), latex, variables, quantities };
}

export const SUBJECTS: Subject[] = [
  subject(
    "physics",
    "The simple pendulum|单摆",
    "A longer string swings more slowly, and stronger gravity swings it faster.|摆线越长，摆动越慢；重力越强，摆动越快。",
    "T=2\\pi\\sqrt{L/g}",
    [
      variable("length", "Length|摆长", "m", 0.5, 8, 0.25),
      variable("gravity", "Gravity|重力加速度", "m/s²", 2, 20, 0.5),
    ],
    quantity("period", "Period|周期", "s", "2 * PI * sqrt(length / gravity)", (x, y) => 2 * Math.PI * Math.sqrt(x / y)),
  ),
  subject(
    "physics",
    "Energy in a fall|下落中的能量",
    "As a ball drops from a tower of twenty metres, one form of energy turns into the other.|小球从二十米高的塔上落下，一种能量转化为另一种能量。",
    "mgh+E_k=mgH",
    [variable("height", "Height|高度", "m", 1, 19, 0.5), variable("mass", "Mass|质量", "kg", 1, 30, 1)],
    quantity("potential", "Potential energy|势能", "J", "mass * 9.8 * height", (x, y) => y * 9.8 * x),
    quantity("kinetic", "Kinetic energy|动能", "J", "mass * 9.8 * (20 - height)", (x, y) => y * 9.8 * (20 - x)),
  ),
  subject(
    "electronics",
    "Current in a circuit|电路中的电流",
    "More resistance lets less charge through for the same push.|电压不变时，电阻越大，通过的电荷越少。",
    "I=V/R",
    [variable("resistance", "Resistance|电阻", "Ω", 2, 40, 1), variable("voltage", "Voltage|电压", "V", 20, 240, 5)],
    quantity("current", "Current|电流", "A", "voltage / resistance", (x, y) => y / x),
  ),
  subject(
    "chemistry",
    "The ideal gas|理想气体",
    "One mole of gas pushes harder when it is squeezed or heated.|一摩尔气体被压缩或加热时，对器壁的作用更强。",
    "p=nRT/V",
    [variable("volume", "Volume|体积", "L", 5, 60, 1), variable("temperature", "Temperature|温度", "K", 200, 600, 10)],
    quantity("pressure", "Pressure|压强", "kPa", "8.314 * temperature / volume", (x, y) => (8.314 * y) / x),
  ),
  subject(
    "chemistry",
    "Radioactive decay|放射性衰变",
    "Of a sample of one hundred grams, the same share decays in each equal span.|一百克样品在相等的时间内总是衰变相同的比例。",
    "N=N_0\\,2^{-t/h}",
    [
      variable("elapsed", "Time elapsed|经过时间", "d", 1, 40, 1),
      variable("halving", "Half-life|半衰期", "d", 10, 50, 1),
    ],
    quantity(
      "remaining",
      "Mass remaining|剩余质量",
      "g",
      "100 * pow(2, -elapsed / halving)",
      (x, y) => 100 * 2 ** (-x / y),
    ),
    quantity(
      "decayed",
      "Mass decayed|已衰变质量",
      "g",
      "100 - 100 * pow(2, -elapsed / halving)",
      (x, y) => 100 - 100 * 2 ** (-x / y),
    ),
  ),
  subject(
    "biology",
    "Enzyme kinetics|酶促反应动力学",
    "An enzyme works faster with more to work on, until it is saturated.|底物越多，酶促反应越快，直到酶被饱和。",
    "v=100\\,S/(K+S)",
    [
      variable("substrate", "Substrate|底物浓度", "mM", 1, 40, 1),
      variable("affinity", "Michaelis constant|米氏常数", "mM", 4, 30, 1),
    ],
    quantity(
      "rate",
      "Reaction rate|反应速率",
      "%",
      "100 * substrate / (affinity + substrate)",
      (x, y) => (100 * x) / (y + x),
    ),
  ),
  subject(
    "medicine",
    "The heart as a pump|心脏的泵血功能",
    "The heart moves more blood by beating faster or by filling more.|心脏跳得更快或每次充盈更多，泵出的血就更多。",
    "Q=f\\cdot V",
    [
      variable("pulse", "Heart rate|心率", "/min", 45, 190, 5),
      variable("stroke", "Stroke volume|每搏输出量", "mL", 40, 120, 2),
    ],
    quantity("output", "Cardiac output|心输出量", "L/min", "pulse * stroke / 1000", (x, y) => (x * y) / 1000),
  ),
  subject(
    "economics",
    "Compound interest|复利",
    "A deposit of one thousand grows ever faster, because interest earns interest.|一千元存款增长得越来越快，因为利息也会产生利息。",
    "A=1000\\,(1+r)^n",
    [
      variable("years", "Years saved|存款年数", "", 1, 40, 1),
      variable("interest", "Interest rate|年利率", "%", 1, 12, 0.5),
    ],
    quantity(
      "balance",
      "Balance|本息总额",
      "",
      "1000 * pow(1 + interest / 100, years)",
      (x, y) => 1000 * (1 + y / 100) ** x,
    ),
  ),
  subject(
    "economics",
    "Saving and spending|储蓄与消费",
    "What a household does not put aside, it spends.|家庭收入中没有存起来的部分，就用于消费。",
    "Y=S+C",
    [variable("share", "Saving rate|储蓄率", "%", 2, 70, 2), variable("income", "Income|收入", "", 1100, 9000, 100)],
    quantity("saved", "Amount saved|储蓄额", "", "income * share / 100", (x, y) => (y * x) / 100),
    quantity("spent", "Amount spent|消费额", "", "income * (1 - share / 100)", (x, y) => y * (1 - x / 100)),
  ),
  subject(
    "mathematics",
    "The volume of a cone|圆锥的体积",
    "A cone holds a third of the cylinder around it.|圆锥的体积是同底等高圆柱的三分之一。",
    "V=\\pi r^2h/3",
    [variable("radius", "Radius|底面半径", "cm", 1, 30, 1), variable("height", "Height|高度", "cm", 2, 40, 1)],
    quantity(
      "capacity",
      "Capacity|容积",
      "mL",
      "PI * radius * radius * height / 3",
      (x, y) => (Math.PI * x * x * y) / 3,
    ),
  ),
  subject(
    "statistics",
    "The standard error|标准误",
    "A mean of more observations wanders less from sample to sample.|观测越多，样本均值的波动就越小。",
    "e=\\sigma/\\sqrt{n}",
    [
      variable("count", "Sample size|样本量", "", 4, 120, 4),
      variable("spread", "Standard deviation|标准差", "", 15, 90, 1),
    ],
    quantity("wander", "Error of the mean|均值误差", "", "spread / sqrt(count)", (x, y) => y / Math.sqrt(x)),
  ),
  subject(
    "astronomy",
    "The year of a planet|行星的公转",
    "Far planets take longer to go round, and heavy stars hurry them.|行星越远，公转越慢；恒星越重，公转越快。",
    "T=\\sqrt{a^3/M}",
    [
      variable("distance", "Distance|轨道半径", "AU", 2, 30, 0.5),
      variable("star", "Mass of the star|恒星质量", "M☉", 0.5, 6, 0.25),
    ],
    quantity("orbit", "Orbital period|公转周期", "a", "sqrt(pow(distance, 3) / star)", (x, y) => Math.sqrt(x ** 3 / y)),
  ),
  subject(
    "geography",
    "Cooling with altitude|气温的垂直递减",
    "Air cools steadily on the way up a mountain.|沿山坡向上，空气会均匀地变冷。",
    "T=T_0-6.5\\,h",
    [
      variable("altitude", "Altitude|海拔", "km", 0.2, 6, 0.2),
      variable("base", "Warmth at sea level|海平面气温", "°C", 8, 38, 1),
    ],
    quantity("air", "Air temperature|山上气温", "°C", "base - 6.5 * altitude", (x, y) => y - 6.5 * x),
  ),
  subject(
    "computing",
    "The limit of parallel work|并行计算的极限",
    "The part of a job that cannot be shared out limits what more processors gain.|任务中无法并行的部分，限制了增加处理器的收益。",
    "S=1/(1-p+p/n)",
    [
      variable("cores", "Processors|处理器数", "", 1, 28, 1),
      variable("parallel", "Parallel share|可并行比例", "%", 75, 99, 1),
    ],
    quantity(
      "speedup",
      "Speed-up|加速比",
      "",
      "1 / (1 - parallel / 100 + parallel / 100 / cores)",
      (x, y) => 1 / (1 - y / 100 + y / 100 / x),
    ),
  ),
  subject(
    "music",
    "The pitch of a string|琴弦的音高",
    "A shorter or tighter string sounds higher.|琴弦越短或越紧，发出的声音就越高。",
    "f=v/(2L)",
    [
      variable("span", "String length|弦长", "cm", 20, 120, 2),
      variable("speed", "Wave speed|波速", "m/s", 100, 500, 10),
    ],
    quantity("frequency", "Frequency|频率", "Hz", "50 * speed / span", (x, y) => (50 * y) / x),
  ),
  subject(
    "engineering",
    "The lever|杠杆",
    "A longer arm lifts a load, half a metre from the pivot, with less effort.|重物距支点半米，动力臂越长就越省力。",
    "F=0.5\\,W/d",
    [variable("arm", "Effort arm|动力臂", "m", 0.5, 6, 0.25), variable("load", "Load|物重", "N", 100, 2000, 50)],
    quantity("force", "Force needed|所需动力", "N", "0.5 * load / arm", (x, y) => (0.5 * y) / x),
  ),
];
