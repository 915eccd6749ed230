import type { Words } from "./words.ts";

/** A brief's slider covers a part of the range, in whole steps. */
export type Variable = [name: string, label: Words, unit: string, min: number, max: number, step: number];
/** The formula is JavaScript, with the names of Math and of the variables. */
type Quantity = [name: string, label: Words, unit: string, formula: string];

export interface Law {
  field: string;
  title: Words;
  idea: Words;
  latex: string;
  variables: [Variable, Variable];
  /** The first rises or falls with the first variable. Two add up to a total that the first variable leaves alone. */
  quantities: Quantity[];
}

export const LAWS: Law[] = [
  {
    field: "physics",
    title: "The simple pendulum|单摆",
    idea: "A longer string swings more slowly, and stronger gravity swings it faster.|摆线越长，摆动越慢；重力越强，摆动越快。",
    latex: "T=2\\pi\\sqrt{L/g}",
    variables: [
      ["length", "Length|摆长", "m", 0.5, 8, 0.25],
      ["gravity", "Gravity|重力加速度", "m/s²", 2, 20, 0.5],
    ],
    quantities: [["period", "Period|周期", "s", "2 * PI * sqrt(length / gravity)"]],
  },
  {
    field: "physics",
    title: "Energy in a fall|下落中的能量",
    idea: "As a ball drops from a tower of twenty metres, one form of energy turns into the other.|小球从二十米高的塔上落下，一种能量转化为另一种能量。",
    latex: "mgh+E_k=mgH",
    variables: [
      ["height", "Height|高度", "m", 1, 19, 0.5],
      ["mass", "Mass|质量", "kg", 1, 30, 1],
    ],
    quantities: [
      ["potential", "Potential energy|势能", "J", "mass * 9.8 * height"],
      ["kinetic", "Kinetic energy|动能", "J", "mass * 9.8 * (20 - height)"],
    ],
  },
  {
    field: "electronics",
    title: "Current in a circuit|电路中的电流",
    idea: "At the same voltage, more resistance lets less charge through each second.|电压不变时，电阻越大，每秒通过的电荷越少。",
    latex: "I=V/R",
    variables: [
      ["resistance", "Resistance|电阻", "Ω", 2, 40, 1],
      ["voltage", "Voltage|电压", "V", 20, 240, 5],
    ],
    quantities: [["current", "Current|电流", "A", "voltage / resistance"]],
  },
  {
    field: "electronics",
    title: "How long a battery lasts|电池的续航",
    idea: "A device that draws twice the current empties its battery in half the time.|耗电电流加倍，电池的使用时间就减半。",
    latex: "t=Q/I",
    variables: [
      ["drain", "Current drawn|耗电电流", "mA", 50, 900, 25],
      ["charge", "Battery capacity|电池容量", "mAh", 1000, 6000, 100],
    ],
    quantities: [["runtime", "Running time|续航时间", "h", "charge / drain"]],
  },
  {
    field: "chemistry",
    title: "The ideal gas|理想气体",
    idea: "One mole of gas pushes harder on its walls when it is squeezed or heated.|一摩尔气体被压缩或加热时，对器壁的压强会增大。",
    latex: "p=nRT/V",
    variables: [
      ["volume", "Volume|体积", "L", 5, 60, 1],
      ["temperature", "Temperature|温度", "K", 200, 600, 10],
    ],
    quantities: [["pressure", "Pressure|压强", "kPa", "8.314 * temperature / volume"]],
  },
  {
    field: "chemistry",
    title: "Radioactive decay|放射性衰变",
    idea: "Of a sample of one hundred grams, the same share of what is left decays in each equal span.|一百克样品中，每经过相等的时间，剩余部分总按相同的比例衰变。",
    latex: "N=N_0\\,2^{-t/h}",
    variables: [
      ["elapsed", "Time elapsed|经过时间", "d", 1, 40, 1],
      ["halving", "Half-life|半衰期", "d", 10, 50, 1],
    ],
    quantities: [
      ["remaining", "Mass remaining|剩余质量", "g", "100 * 0.5 ** (elapsed / halving)"],
      ["decayed", "Mass decayed|已衰变质量", "g", "100 - 100 * 0.5 ** (elapsed / halving)"],
    ],
  },
  {
    field: "biology",
    title: "Enzyme kinetics|酶促反应动力学",
    idea: "An enzyme works faster with more to work on, until it is saturated.|底物越多，酶促反应越快，直到酶被饱和。",
    latex: "v=100\\,S/(K+S)",
    variables: [
      ["substrate", "Substrate|底物浓度", "mM", 1, 40, 1],
      ["michaelis", "Michaelis constant|米氏常数", "mM", 4, 30, 1],
    ],
    quantities: [["rate", "Share of the top rate|相对反应速率", "%", "100 * substrate / (michaelis + substrate)"]],
  },
  {
    field: "biology",
    title: "A growing colony|细菌的增殖",
    idea: "With enough food, a colony of one hundred bacteria doubles at a steady pace.|养分充足时，一百个细菌组成的菌落按固定的节奏翻倍。",
    latex: "N=100\\cdot 2^{t/d}",
    variables: [
      ["minutes", "Time in culture|培养时间", "min", 10, 180, 5],
      ["doubling", "Doubling time|倍增时间", "min", 30, 90, 5],
    ],
    quantities: [["colony", "Colony size|细菌数量", "", "100 * 2 ** (minutes / doubling)"]],
  },
  {
    field: "medicine",
    title: "The heart as a pump|心脏的泵血功能",
    idea: "The heart moves more blood by beating faster or by filling more.|心脏跳得更快或每次充盈更多，泵出的血就更多。",
    latex: "Q=f\\cdot V",
    variables: [
      ["pulse", "Heart rate|心率", "/min", 45, 190, 5],
      ["stroke", "Stroke volume|每搏输出量", "mL", 40, 120, 2],
    ],
    quantities: [["output", "Cardiac output|心输出量", "L/min", "pulse * stroke / 1000"]],
  },
  {
    field: "medicine",
    title: "Herd immunity|群体免疫",
    idea: "An outbreak fades once each case infects fewer than one other person.|当每个病例平均传染不到一个人时，疫情就会逐渐消退。",
    latex: "R=R_0\\,(1-p)",
    variables: [
      ["immune", "Immune share|免疫人口比例", "%", 4, 92, 2],
      ["basic", "Basic reproduction number|基本再生数", "", 2, 12, 0.5],
    ],
    quantities: [["spread", "New cases per case|有效再生数", "", "basic * (1 - immune / 100)"]],
  },
  {
    field: "economics",
    title: "Compound interest|复利",
    idea: "A deposit of one thousand grows ever faster, because interest earns interest.|一千元存款增长得越来越快，因为利息也会产生利息。",
    latex: "A=1000\\,(1+r)^n",
    variables: [
      ["years", "Years saved|存款年数", "", 1, 40, 1],
      ["interest", "Interest rate|年利率", "%", 1, 12, 0.5],
    ],
    quantities: [["balance", "Balance|本息总额", "", "1000 * (1 + interest / 100) ** years"]],
  },
  {
    field: "economics",
    title: "Saving and spending|储蓄与消费",
    idea: "What a household does not put aside, it spends.|家庭收入中没有存起来的部分，就用于消费。",
    latex: "Y=S+C",
    variables: [
      ["share", "Saving rate|储蓄率", "%", 2, 70, 2],
      ["income", "Income|收入", "", 1100, 9000, 100],
    ],
    quantities: [
      ["saved", "Amount saved|储蓄额", "", "income * share / 100"],
      ["spent", "Amount spent|消费额", "", "income * (1 - share / 100)"],
    ],
  },
  {
    field: "economics",
    title: "Breaking even|盈亏平衡",
    idea: "The more that each sale earns, the fewer sales it takes to cover the fixed costs.|每件商品赚得越多，收回固定成本所需的销量就越少。",
    latex: "Q=F/m",
    variables: [
      ["margin", "Margin per item|单件毛利", "", 3, 60, 1],
      ["fixed", "Fixed costs|固定成本", "", 2000, 20000, 500],
    ],
    quantities: [["sales", "Sales needed|保本销量", "", "fixed / margin"]],
  },
  {
    field: "mathematics",
    title: "The volume of a cone|圆锥的体积",
    idea: "A cone holds a third as much as the cylinder around it.|圆锥的体积是同底等高圆柱的三分之一。",
    latex: "V=\\pi r^2h/3",
    variables: [
      ["radius", "Radius|底面半径", "cm", 1, 30, 1],
      ["height", "Height|高度", "cm", 2, 40, 1],
    ],
    quantities: [["capacity", "Capacity|容积", "mL", "PI * radius ** 2 * height / 3"]],
  },
  {
    field: "mathematics",
    title: "The theorem of Pythagoras|勾股定理",
    idea: "In a right triangle, the squares on the two short sides add up to the square on the long one.|直角三角形两条直角边的平方和等于斜边的平方。",
    latex: "c=\\sqrt{a^2+b^2}",
    variables: [
      ["base", "Base|底边", "cm", 2, 40, 1],
      ["upright", "Upright side|竖直边", "cm", 3, 25, 1],
    ],
    quantities: [["hypotenuse", "Hypotenuse|斜边", "cm", "sqrt(base ** 2 + upright ** 2)"]],
  },
  {
    field: "statistics",
    title: "The standard error|标准误",
    idea: "A mean of more observations wanders less from sample to sample.|观测越多，样本均值的波动就越小。",
    latex: "e=\\sigma/\\sqrt{n}",
    variables: [
      ["count", "Sample size|样本量", "", 4, 120, 4],
      ["spread", "Standard deviation|标准差", "", 15, 90, 1],
    ],
    quantities: [["wander", "Error of the mean|均值误差", "", "spread / sqrt(count)"]],
  },
  {
    field: "statistics",
    title: "At least one win|至少中奖一次",
    idea: "A small chance, taken often enough, becomes a likely event.|机会再小，只要尝试的次数足够多，也很可能发生。",
    latex: "P=1-(1-p)^n",
    variables: [
      ["tries", "Number of tries|尝试次数", "", 1, 40, 1],
      ["chance", "Chance per try|单次中奖概率", "%", 1, 9, 0.5],
    ],
    quantities: [
      ["some", "Chance of a win|中奖概率", "%", "100 - 100 * (1 - chance / 100) ** tries"],
      ["none", "Chance of no win|全部落空的概率", "%", "100 * (1 - chance / 100) ** tries"],
    ],
  },
  {
    field: "astronomy",
    title: "The year of a planet|行星的公转",
    idea: "Far planets take longer to go round, and heavy stars hurry them.|行星越远，公转越慢；恒星越重，公转越快。",
    latex: "T=\\sqrt{a^3/M}",
    variables: [
      ["distance", "Distance|轨道半径", "AU", 2, 30, 0.5],
      ["star", "Star mass in suns|恒星与太阳的质量比", "", 0.5, 6, 0.25],
    ],
    quantities: [["orbit", "Orbital period|公转周期", "yr", "sqrt(distance ** 3 / star)"]],
  },
  {
    field: "geography",
    title: "Cooling with altitude|气温的垂直递减",
    idea: "Air cools steadily on the way up a mountain.|沿山坡向上，气温会均匀地下降。",
    latex: "T=T_0-6.5\\,h",
    variables: [
      ["altitude", "Altitude|海拔", "km", 0.2, 6, 0.2],
      ["base", "Temperature at sea level|海平面气温", "°C", 8, 38, 1],
    ],
    quantities: [["air", "Air temperature|山上气温", "°C", "base - 6.5 * altitude"]],
  },
  {
    field: "geography",
    title: "Where the rain goes|降水的去向",
    idea: "Rain that the ground does not keep runs off into streams and drains.|没有被地表留住的雨水，会汇入河流和排水管道。",
    latex: "P=Q+S",
    variables: [
      ["runoff", "Runoff coefficient|径流系数", "%", 6, 94, 2],
      ["rain", "Rainfall|降水量", "mm", 12, 160, 2],
    ],
    quantities: [
      ["flowing", "Water that runs off|径流量", "mm", "rain * runoff / 100"],
      ["kept", "Water that stays|蓄渗量", "mm", "rain * (1 - runoff / 100)"],
    ],
  },
  {
    field: "computing",
    title: "The limit of parallel work|并行计算的极限",
    idea: "The part of a job that cannot be shared out limits what more processors gain.|任务中无法并行的部分，限制了增加处理器的收益。",
    latex: "S=1/(1-p+p/n)",
    variables: [
      ["cores", "Processors|处理器数", "", 1, 28, 1],
      ["parallel", "Parallel share|可并行比例", "%", 75, 99, 1],
    ],
    quantities: [["speedup", "Speed-up|加速比", "", "1 / (1 - parallel / 100 + parallel / 100 / cores)"]],
  },
  {
    field: "computing",
    title: "The strength of a password|密码的强度",
    idea: "Each further random character multiplies the guesses that an attacker needs.|每增加一个随机字符，破解所需的尝试次数就会成倍增加。",
    latex: "H=L\\log_2 N",
    variables: [
      ["characters", "Password length|密码长度", "", 4, 32, 1],
      ["alphabet", "Alphabet size|字符种类数", "", 10, 94, 2],
    ],
    quantities: [["entropy", "Entropy|信息熵", "bit", "characters * log2(alphabet)"]],
  },
  {
    field: "music",
    title: "The pitch of a string|琴弦的音高",
    idea: "A shorter or tighter string sounds higher.|琴弦越短或越紧，发出的声音就越高。",
    latex: "f=v/(2L)",
    variables: [
      ["span", "String length|弦长", "cm", 20, 120, 2],
      ["speed", "Wave speed|波速", "m/s", 100, 500, 10],
    ],
    quantities: [["frequency", "Frequency|频率", "Hz", "50 * speed / span"]],
  },
  {
    field: "music",
    title: "Equal temperament|十二平均律",
    idea: "Every semitone raises the pitch by the same ratio, and twelve of them double it.|每升高一个半音，频率都乘以相同的比例，十二个半音正好翻倍。",
    latex: "f=f_0\\,2^{n/12}",
    variables: [
      ["semitones", "Semitones up|升高的半音数", "", 1, 24, 1],
      ["root", "Starting pitch|起始音频率", "Hz", 110, 440, 10],
    ],
    quantities: [["pitch", "New pitch|新音频率", "Hz", "root * 2 ** (semitones / 12)"]],
  },
  {
    field: "engineering",
    title: "The lever|杠杆",
    idea: "With the load half a metre from the pivot, a longer arm lifts it with less effort.|重物距支点半米，动力臂越长就越省力。",
    latex: "F=0.5\\,W/d",
    variables: [
      ["arm", "Effort arm|动力臂", "m", 0.5, 6, 0.25],
      ["load", "Load|物重", "N", 100, 2000, 50],
    ],
    quantities: [["force", "Force needed|所需动力", "N", "0.5 * load / arm"]],
  },
  {
    field: "engineering",
    title: "Braking a car|汽车的制动",
    idea: "At twice the speed, a car needs four times as far to stop.|车速加倍，制动距离就变为原来的四倍。",
    latex: "d=v^2/(2\\mu g)",
    variables: [
      ["speed", "Speed|车速", "m/s", 5, 40, 1],
      ["grip", "Friction coefficient|摩擦系数", "", 0.2, 0.9, 0.05],
    ],
    quantities: [["braking", "Braking distance|制动距离", "m", "speed ** 2 / (2 * grip * 9.8)"]],
  },
  {
    field: "history",
    title: "Dating a find by its carbon|用碳十四为文物断代",
    idea: "The less radiocarbon that is left in a bone, the longer ago its owner died.|骨骼中残留的碳十四越少，它的年代就越久远。",
    latex: "t=h\\log_2(100/p)",
    variables: [
      ["left", "Radiocarbon left|碳十四残留比例", "%", 6, 94, 2],
      ["halving", "Assumed half-life|采用的半衰期", "yr", 5500, 5800, 10],
    ],
    quantities: [["age", "Age of the find|距今年数", "yr", "halving * log2(100 / left)"]],
  },
  {
    field: "history",
    title: "News before the telegraph|电报之前的消息传递",
    idea: "A message could travel no faster than the rider who carried it.|在电报出现之前，公文传递的快慢取决于驿马的脚程。",
    latex: "t=s/v",
    variables: [
      ["route", "Length of the route|驿路全长", "km", 100, 3000, 50],
      ["pace", "Distance in a day|每日行程", "km", 35, 275, 10],
    ],
    quantities: [["delay", "Days on the road|在途天数", "", "route / pace"]],
  },
  {
    field: "language",
    title: "How often words occur|词频的规律",
    idea: "In a long text, the second commonest word occurs about half as often as the first.|在长篇文本中，第二常用的词出现的次数大约是第一名的一半。",
    latex: "f=f_1/r",
    variables: [
      ["rank", "Rank of the word|词的排名", "", 2, 40, 1],
      ["commonest", "Count of the top word|最常用词的次数", "", 1000, 9000, 100],
    ],
    quantities: [["expected", "Expected count|预期出现次数", "", "commonest / rank"]],
  },
  {
    field: "language",
    title: "Reading ease|英文的易读性",
    idea: "Short sentences and short words make English easier to read.|句子越短、单词越短，英文就越容易读懂。",
    latex: "E=206.835-1.015\\,w-84.6\\,s",
    variables: [
      ["sentence", "Words per sentence|平均句长", "", 6, 40, 1],
      ["syllables", "Syllables per word|平均音节数", "", 1.2, 1.9, 0.05],
    ],
    quantities: [["ease", "Flesch score|易读性得分", "", "206.835 - 1.015 * sentence - 84.6 * syllables"]],
  },
  {
    field: "civics",
    title: "Turnout at an election|选举的投票率",
    idea: "Those who stay at home leave the choice to those who vote.|不去投票的人，等于把选择权交给了投票的人。",
    latex: "E=V+A",
    variables: [
      ["turnout", "Turnout|投票率", "%", 25, 95, 1],
      ["electorate", "Registered voters|登记选民数", "", 1200, 9000, 100],
    ],
    quantities: [
      ["voting", "Ballots cast|投票人数", "", "electorate * turnout / 100"],
      ["absent", "Voters who stay away|未投票人数", "", "electorate * (1 - turnout / 100)"],
    ],
  },
  {
    field: "art",
    title: "Perspective in drawing|绘画中的透视",
    idea: "On a pane half a metre from the eye, a figure twice as far away is drawn half as tall.|画面距眼睛半米时，物体的距离加倍，画出的高度就减半。",
    latex: "h=0.5\\,H/d",
    variables: [
      ["distance", "Distance from the eye|物体距离", "m", 2, 30, 1],
      ["tall", "Real height|实际高度", "cm", 100, 400, 10],
    ],
    quantities: [["drawn", "Height in the picture|画面高度", "cm", "0.5 * tall / distance"]],
  },
  {
    field: "art",
    title: "The aperture of a lens|镜头的光圈",
    idea: "A higher f-number means a smaller opening, and so a darker picture.|光圈值越大，进光孔径越小，画面就越暗。",
    latex: "D=f/N",
    variables: [
      ["stop", "F-number|光圈值", "", 2, 22, 0.5],
      ["focal", "Focal length|焦距", "mm", 24, 200, 2],
    ],
    quantities: [["opening", "Width of the opening|孔径", "mm", "focal / stop"]],
  },
  {
    field: "sport",
    title: "Pacing a race|长跑的配速",
    idea: "A small gain in speed saves many minutes over a long race.|速度只要稍有提高，长距离比赛就能节省不少时间。",
    latex: "t=60\\,s/v",
    variables: [
      ["speed", "Running speed|跑步速度", "km/h", 7, 21, 0.5],
      ["course", "Race distance|比赛距离", "km", 5, 42, 1],
    ],
    quantities: [["finish", "Finishing time|完赛时间", "min", "60 * course / speed"]],
  },
  {
    field: "psychology",
    title: "The forgetting curve|遗忘曲线",
    idea: "Without review, we forget quickly at first and then ever more slowly.|如果不复习，遗忘总是先快后慢。",
    latex: "R=100\\,e^{-t/S}",
    variables: [
      ["days", "Days since learning|学习后的天数", "", 1, 30, 1],
      ["strength", "Memory strength|记忆强度", "d", 8, 40, 1],
    ],
    quantities: [
      ["recalled", "Share recalled|记住的比例", "%", "100 * exp(-days / strength)"],
      ["forgotten", "Share forgotten|遗忘的比例", "%", "100 - 100 * exp(-days / strength)"],
    ],
  },
  {
    field: "psychology",
    title: "The cost of choice|选择的代价",
    idea: "Each doubling of the options adds about the same delay to a decision.|选项每增加一倍，做决定所需的时间大约增加相同的量。",
    latex: "T=b\\log_2(n+1)",
    variables: [
      ["options", "Number of options|选项个数", "", 2, 32, 1],
      ["slope", "Time per bit|每比特耗时", "ms", 100, 300, 10],
    ],
    quantities: [["decision", "Decision time|决策时间", "ms", "slope * log2(options + 1)"]],
  },
  {
    field: "ecology",
    title: "Counting by mark and recapture|标志重捕法",
    idea: "If few of sixty recaptured animals carry a mark, the population must be large.|重捕的六十只动物中带标志的越少，说明种群数量越大。",
    latex: "N=60\\,M/m",
    variables: [
      ["recaptured", "Marked in the second catch|重捕中的标志数", "", 3, 40, 1],
      ["marked", "Marked at first|初次标志数", "", 50, 300, 5],
    ],
    quantities: [["population", "Estimated population|种群估计数量", "", "60 * marked / recaptured"]],
  },
  {
    field: "ecology",
    title: "Energy up a food chain|食物链中的能量传递",
    idea: "Only a small share of energy passes each link, so little is left after two.|每个环节只能传递一小部分能量，经过两级之后就所剩无几。",
    latex: "E=E_0\\,e^2",
    variables: [
      ["efficiency", "Transfer efficiency|传递效率", "%", 4, 22, 0.5],
      ["plants", "Energy in plants|生产者的能量", "kJ", 5000, 50000, 1000],
    ],
    quantities: [["predators", "Energy in predators|次级消费者的能量", "kJ", "plants * (efficiency / 100) ** 2"]],
  },
  {
    field: "agriculture",
    title: "Spacing a crop|作物的种植密度",
    idea: "Wider rows give each plant more light, but fewer plants fit in the field.|行距越宽，每株作物得到的光照越多，但田里能种的株数越少。",
    latex: "n=10000/(ab)",
    variables: [
      ["rows", "Row spacing|行距", "cm", 20, 100, 2],
      ["gap", "Plant spacing|株距", "cm", 10, 45, 1],
    ],
    quantities: [["density", "Plants per square metre|每平方米株数", "", "10000 / (rows * gap)"]],
  },
];
