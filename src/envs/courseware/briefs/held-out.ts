import type { Law } from "./laws.ts";
import type { Topic } from "./topics.ts";

/**
 * The topics of the eval split, which the train split never has. Every field has a law. Their formulas keep to
 * operations that every machine rounds alike.
 */

/** `names` are what else a request for the topic may call it, with "|" between them. */
type HeldOut<Lesson> = Lesson & { names: string };

const laws: HeldOut<Law>[] = [
  {
    field: "physics",
    title: "Buoyancy|浮力",
    names: "buoyant|upthrust|Archimedes principle|Archimedes s principle|阿基米德原理",
    idea: "A liquid pushes a body up with the weight of the liquid that the body displaces.|物体受到的浮力，等于它排开的液体所受的重力。",
    latex: "F=\\rho gV",
    variables: [
      ["volume", "Displaced volume|排开的体积", "L", 1, 40, 1],
      ["density", "Density of the liquid|液体密度", "kg/m³", 700, 1400, 20],
    ],
    quantities: [["upthrust", "Upthrust|浮力大小", "N", "density * 9.8 * volume / 1000"]],
  },
  {
    field: "electronics",
    title: "The voltage divider|分压电路",
    names: "voltage divider|potential divider|分压器",
    idea: "Two resistors in series share twelve volts in proportion to their sizes.|两个串联的电阻按阻值的比例分担十二伏电压。",
    latex: "V=12R_2/(R_1+R_2)",
    variables: [
      ["lower", "Lower resistor|下方电阻", "kΩ", 1, 30, 1],
      ["upper", "Upper resistor|上方电阻", "kΩ", 5, 40, 1],
    ],
    quantities: [["tapped", "Output voltage|输出电压", "V", "12 * lower / (lower + upper)"]],
  },
  {
    field: "chemistry",
    title: "Diluting a solution|溶液的稀释",
    names: "dilution|稀释",
    idea: "Water added to a hundred millilitres spreads the same solute through more liquid.|向一百毫升溶液中加水，溶质的量不变，浓度随之降低。",
    latex: "c_1V_1=c_2V_2",
    variables: [
      ["water", "Water added|加水量", "mL", 20, 500, 20],
      ["stock", "Stock strength|原液浓度", "g/L", 40, 300, 10],
    ],
    quantities: [["diluted", "Final strength|稀释后的浓度", "g/L", "100 * stock / (100 + water)"]],
  },
  {
    field: "biology",
    title: "Sizes under a microscope|显微镜下的大小",
    names: "microscope|显微镜",
    idea: "The true size of a specimen is that of its image divided by the magnification.|标本的实际大小，等于像的大小除以放大倍数。",
    latex: "A=I/M",
    variables: [
      ["picture", "Image size|像的大小", "mm", 2, 60, 2],
      ["power", "Magnification|放大倍数", "", 40, 600, 20],
    ],
    quantities: [["actual", "True size|实际大小", "μm", "1000 * picture / power"]],
  },
  {
    field: "medicine",
    title: "The body mass index|身体质量指数",
    names: "body mass index|BMI|体重指数",
    idea: "Dividing weight by the square of height lets people of different sizes be compared.|用体重除以身高的平方，就能比较身材不同的人。",
    latex: "B=m/h^2",
    variables: [
      ["weight", "Weight|体重", "kg", 40, 130, 2],
      ["stature", "Height|身高", "cm", 150, 200, 2],
    ],
    quantities: [["bmi", "Index|指数", "kg/m²", "10000 * weight / stature ** 2"]],
  },
  {
    field: "economics",
    title: "Writing off a machine|机器的折旧",
    names: "depreciation|折旧",
    idea: "Over twenty years, a machine loses the same share of its price each year.|在二十年里，机器每年损失原价的相同份额。",
    latex: "B=P(1-t/20)",
    variables: [
      ["years", "Years in use|使用年数", "", 1, 19, 1],
      ["price", "Purchase price|购入价格", "", 1000, 9000, 200],
    ],
    quantities: [
      ["book", "Book value|账面价值", "", "price * (20 - years) / 20"],
      ["written", "Amount written off|累计折旧", "", "price * years / 20"],
    ],
  },
  {
    field: "mathematics",
    title: "The area of an ellipse|椭圆的面积",
    names: "ellipse|椭圆",
    idea: "Stretching a circle in one direction stretches its area by the same factor.|把圆沿一个方向拉伸几倍，面积也就变为几倍。",
    latex: "A=\\pi ab",
    variables: [
      ["across", "Horizontal radius|水平半轴", "cm", 1, 20, 0.5],
      ["upright", "Vertical radius|竖直半轴", "cm", 2, 15, 0.5],
    ],
    quantities: [["enclosed", "Area|面积", "cm²", "PI * across * upright"]],
  },
  {
    field: "statistics",
    title: "False alarms in screening|筛查中的假阳性",
    names: "Bayes|Bayesian|false positive|base rate|positive predictive value|贝叶斯|假阳性",
    idea: "Even a test that misses no case is often wrong when the condition is rare.|即使检测从不漏诊，疾病越罕见，阳性结果也越不可靠。",
    latex: "P=p/(p+(1-p)f)",
    variables: [
      ["common", "Prevalence|患病率", "%", 1, 30, 1],
      ["alarms", "False alarm rate|误报率", "%", 4, 25, 1],
    ],
    quantities: [
      [
        "genuine",
        "Positives that are right|阳性结果的正确率",
        "%",
        "100 * common / (common + (100 - common) * alarms / 100)",
      ],
    ],
  },
  {
    field: "astronomy",
    title: "Escaping a planet|逃离一颗行星",
    names: "escape velocity|escape speed|逃逸速度|第二宇宙速度",
    idea: "A heavier or smaller world than the Earth takes more speed to leave for good.|与地球相比，行星越重、半径越小，逃离它所需的速度越大。",
    latex: "v=\\sqrt{2GM/R}",
    variables: [
      ["mass", "Mass in Earths|相对地球的质量", "", 0.5, 15, 0.5],
      ["radius", "Radius in Earths|相对地球的半径", "", 0.5, 4, 0.25],
    ],
    quantities: [["getaway", "Escape speed|逃逸速度", "km/s", "11.2 * sqrt(mass / radius)"]],
  },
  {
    field: "geography",
    title: "The scale of a map|地图的比例尺",
    names: "map scale|比例尺",
    idea: "Every centimetre on a map stands for the same stretch of ground.|地图上的每一厘米，都代表地面上同样长的距离。",
    latex: "D=kd",
    variables: [
      ["ruler", "Length on the map|图上距离", "cm", 1, 30, 0.5],
      ["scale", "Scale in thousands|比例尺分母的千数", "", 25, 500, 25],
    ],
    quantities: [["ground", "Length on the ground|实地距离", "km", "ruler * scale / 100"]],
  },
  {
    field: "computing",
    title: "How long a download takes|下载需要多久",
    names: "download time|download speed|bandwidth|下载时间|下载速度|带宽",
    idea: "A byte has eight bits, and a line carries only so many bits each second.|一个字节有八个比特，而线路每秒能传输的比特数是有限的。",
    latex: "t=8S/B",
    variables: [
      ["bandwidth", "Bandwidth|带宽", "Mbit/s", 5, 200, 5],
      ["payload", "File size|文件大小", "MB", 200, 4000, 100],
    ],
    quantities: [["waiting", "Download time|下载时间", "s", "8 * payload / bandwidth"]],
  },
  {
    field: "music",
    title: "Tempo and playing time|速度与演奏时长",
    names: "metronome|节拍器",
    idea: "The same beats are over sooner when more of them fit into a minute.|拍数不变时，每分钟的拍数越多，乐曲结束得越早。",
    latex: "t=60n/b",
    variables: [
      ["tempo", "Beats a minute|每分钟拍数", "", 40, 200, 4],
      ["beats", "Beats in the piece|乐曲的总拍数", "", 64, 512, 16],
    ],
    quantities: [["playing", "Playing time|演奏时长", "s", "60 * beats / tempo"]],
  },
  {
    field: "engineering",
    title: "A pair of gears|齿轮传动",
    names: "gear ratio|gear train|gears|齿轮",
    idea: "Driven by a gear of twenty teeth, a wheel with more teeth turns more slowly.|主动轮有二十个齿时，从动轮的齿数越多，转得越慢。",
    latex: "n_2=n_1z_1/z_2",
    variables: [
      ["teeth", "Teeth on the wheel|从动轮齿数", "", 10, 90, 2],
      ["motor", "Input speed|输入转速", "rpm", 300, 3000, 100],
    ],
    quantities: [["driven", "Output speed|输出转速", "rpm", "20 * motor / teeth"]],
  },
  {
    field: "history",
    title: "Holding out in a siege|围城中的存粮",
    names: "siege|围城",
    idea: "At a kilogram a head each day, a crowded town empties its granary sooner.|每人每天吃一千克粮食，城里的人越多，粮仓空得越快。",
    latex: "t=G/n",
    variables: [
      ["people", "People in the town|城中人口", "", 1000, 20000, 500],
      ["grain", "Grain in store|存粮", "t", 200, 3000, 100],
    ],
    quantities: [["lasting", "Days of food|可支撑的天数", "", "1000 * grain / people"]],
  },
  {
    field: "language",
    title: "The variety of a vocabulary|词汇的丰富程度",
    names: "type token ratio|lexical diversity|词汇多样性|词汇丰富度",
    idea: "A text that seldom repeats itself has more different words for its length.|篇幅相同时，重复越少的文章，用到的不同词语越多。",
    latex: "R=V/N",
    variables: [
      ["distinct", "Different words|不同词语数", "", 30, 300, 10],
      ["running", "Words in all|总词数", "", 300, 900, 20],
    ],
    quantities: [["variety", "Variety|丰富程度", "%", "100 * distinct / running"]],
  },
  {
    field: "civics",
    title: "The votes that win a seat|赢得议席的票数",
    names: "Droop quota|electoral quota|single transferable vote|当选基数|比例代表制",
    idea: "The more seats a district fills, the fewer votes make sure of one.|选区的议席越多，确保一个议席所需的票数越少。",
    latex: "Q=V/(s+1)",
    variables: [
      ["seats", "Seats|议席数", "", 1, 20, 1],
      ["ballots", "Valid votes|有效票数", "", 2000, 9000, 200],
    ],
    quantities: [["quota", "Votes to exceed|须超过的票数", "", "ballots / (seats + 1)"]],
  },
  {
    field: "art",
    title: "Printing a photograph|照片的打印尺寸",
    names: "print resolution|print size|pixels per inch|dots per inch|打印分辨率|打印尺寸",
    idea: "Packing the same pixels more tightly gives a sharper but smaller print.|同样多的像素排得越密，照片越清晰，尺寸却越小。",
    latex: "w=2.54n/r",
    variables: [
      ["fineness", "Pixels to an inch|每英寸像素数", "", 70, 600, 10],
      ["pixels", "Pixels across|横向像素数", "", 1200, 8000, 200],
    ],
    quantities: [["printed", "Print width|打印宽度", "cm", "2.54 * pixels / fineness"]],
  },
  {
    field: "sport",
    title: "Cycling up a mountain|骑车爬坡的功率",
    names: "climbing power|cycling power|骑行功率|爬坡功率",
    idea: "Gaining height faster, or carrying more weight, takes more power.|爬升越快、总重越大，需要的功率就越大。",
    latex: "P=mgv",
    variables: [
      ["ascent", "Rate of ascent|爬升速度", "m/h", 200, 1800, 50],
      ["mass", "Rider and bicycle|人车总质量", "kg", 55, 120, 5],
    ],
    quantities: [["effort", "Climbing power|爬坡功率", "W", "mass * 9.8 * ascent / 3600"]],
  },
  {
    field: "psychology",
    title: "The smallest change we notice|能察觉的最小变化",
    names: "Weber s law|Weber law|Weber fraction|Weber Fechner|just noticeable difference|韦伯定律|最小可觉差|差别阈限",
    idea: "The heavier a load already is, the more must be added before we feel it.|手里的东西越重，要增加得越多才能感觉出差别。",
    latex: "\\Delta I=kI",
    variables: [
      ["held", "Weight in the hand|手中的重量", "g", 100, 3000, 100],
      ["fraction", "Weber fraction|韦伯分数", "%", 2, 12, 0.5],
    ],
    quantities: [["noticed", "Change that is felt|可察觉的变化量", "g", "held * fraction / 100"]],
  },
  {
    field: "ecology",
    title: "How long water stays in a lake|湖水的更新周期",
    names: "residence time|换水周期|滞留时间",
    idea: "A lake with little outflow keeps its water, and its pollution, for longer.|湖泊的出水越少，湖水和污染物停留得越久。",
    latex: "\\tau=V/Q",
    variables: [
      ["outflow", "Yearly outflow|年出水量", "km³", 1, 25, 1],
      ["volume", "Volume of the lake|湖泊容积", "km³", 40, 500, 20],
    ],
    quantities: [["residence", "Residence time|滞留时间", "yr", "volume / outflow"]],
  },
  {
    field: "agriculture",
    title: "How much fertiliser to spread|该施多少肥",
    names: "fertiliser|fertilizer|施肥|化肥",
    idea: "The richer a fertiliser is in nitrogen, the less of it a field needs.|肥料的含氮量越高，田里需要施的肥就越少。",
    latex: "F=N/c",
    variables: [
      ["richness", "Nitrogen content|含氮量", "%", 8, 46, 1],
      ["need", "Nitrogen needed|需氮量", "kg/ha", 40, 220, 10],
    ],
    quantities: [["dressing", "Fertiliser to spread|施肥量", "kg/ha", "100 * need / richness"]],
  },
];

const timeline: HeldOut<Topic>[] = [
  {
    field: "engineering",
    title: "Learning to fly|人类飞行的历程",
    names: "history of flight|history of aviation|aviation history|Wright brothers|航空史|莱特兄弟",
    idea: "People first floated, then glided, and at last flew under power.|人类先是飘浮，继而滑翔，最终靠动力飞上天空。",
    facts: [
      ["1783|1783年", "A balloon carries people|热气球首次载人"],
      ["1891|1891年", "Lilienthal begins to glide|李林塔尔开始滑翔"],
      ["1903|1903年", "The Wright brothers take off|莱特兄弟试飞成功"],
      ["1909|1909年", "Blériot crosses the Channel|布莱里奥飞越英吉利海峡"],
      ["1927|1927年", "Lindbergh flies alone to Paris|林德伯格独自飞抵巴黎"],
      ["1939|1939年", "The first jet aircraft flies|喷气式飞机首飞"],
      ["1947|1947年", "Yeager outruns sound|耶格尔突破音障"],
    ],
  },
  {
    field: "physics",
    title: "Looking inside the atom|探索原子的内部",
    names: "atomic model|atomic theory|model of the atom|原子模型|原子结构",
    idea: "What was thought to be indivisible turned out to have parts within parts.|曾被认为不可分割的原子，内部还有一层层的结构。",
    facts: [
      ["1808|1808年", "Dalton publishes his theory|道尔顿发表原子论"],
      ["1897|1897年", "Thomson finds the electron|汤姆孙发现电子"],
      ["1911|1911年", "Rutherford proposes a nucleus|卢瑟福提出核式结构"],
      ["1913|1913年", "Bohr fixes the orbits|玻尔提出定态轨道"],
      ["1926|1926年", "The wave equation appears|薛定谔方程问世"],
      ["1932|1932年", "Chadwick finds the neutron|查德威克发现中子"],
      ["1964|1964年", "Quarks are proposed|夸克模型被提出"],
    ],
  },
  {
    field: "sport",
    title: "The modern Olympic Games|现代奥运会的历程",
    names: "Olympic|Olympics|奥运|奥林匹克",
    idea: "A small revival of an old festival grew into a meeting of the whole world.|一项古老赛会的复兴，逐渐成为全世界的盛会。",
    facts: [
      ["1896|1896年", "Athens holds the first Games|雅典举办首届赛会"],
      ["1900|1900年", "Women first compete|女运动员首次参赛"],
      ["1924|1924年", "The Winter Games begin|首届冬季赛会举行"],
      ["1936|1936年", "The torch relay is introduced|首次举行火炬接力"],
      ["1964|1964年", "Tokyo is the first Asian host|东京首次代表亚洲主办"],
      ["2008|2008年", "Beijing hosts in summer|北京举办夏季赛会"],
      ["2016|2016年", "A refugee team takes part|难民代表团首次参赛"],
    ],
  },
];

const glossary: HeldOut<Topic>[] = [
  {
    field: "chemistry",
    title: "Changes of state|物态变化",
    names: "change of state|phase change|states of matter|相变",
    idea: "Gaining or losing heat moves matter between solid, liquid and gas.|吸热或放热，使物质在固态、液态和气态之间转变。",
    facts: [
      ["Melting|熔化", "A solid turns to liquid|由固态变为液态"],
      ["Freezing|凝固", "A liquid sets hard|由液态变为固态"],
      ["Evaporation|蒸发", "Vapour leaves a liquid's surface|只在液体表面发生的汽化"],
      ["Boiling|沸腾", "Bubbles form throughout a liquid|液体内部也剧烈汽化"],
      ["Condensation|液化", "A gas gathers into drops|由气态变为液态"],
      ["Sublimation|升华", "A solid goes straight to gas|固态直接变成气态"],
      ["Deposition|凝华", "A gas goes straight to solid|气态直接变成固态"],
    ],
  },
  {
    field: "mathematics",
    title: "The parts of a circle|圆的各个部分",
    names: "parts of a circle|circle vocabulary|圆的认识",
    idea: "A few lines and regions are enough to describe any figure in a circle.|几种线和区域，就足以描述圆中的各种图形。",
    facts: [
      ["Radius|半径", "Runs from the centre to the edge|连接圆心和圆上一点"],
      ["Chord|弦", "Joins two points of the edge|连接圆上任意两点"],
      ["Diameter|直径", "Crosses through the centre|经过圆心且两端在圆上"],
      ["Arc|圆弧", "A stretch of the edge|圆上两点之间的部分"],
      ["Tangent|切线", "Touches at just one point|与圆只有一个公共点"],
      ["Secant|割线", "Cuts the edge twice|与圆有两个公共点"],
      ["Sector|扇形", "A slice between two radii|形如一把展开的折扇"],
    ],
  },
  {
    field: "civics",
    title: "Who is who in a court|法庭上的各种角色",
    names: "courtroom|法庭",
    idea: "A trial is fair because each person in it has one task.|各方各司其职，审判才能公正。",
    facts: [
      ["Judge|法官", "Presides and applies the law|主持庭审并适用法律"],
      ["Prosecutor|公诉人", "Brings the charge for the state|代表国家提出指控"],
      ["Defendant|被告人", "Stands accused of the offence|被指控犯罪的人"],
      ["Counsel|辩护人", "Speaks for the accused|为受指控的一方申辩"],
      ["Witness|证人", "Tells what was seen or heard|陈述自己的所见所闻"],
      ["Juror|陪审员", "Helps to decide the facts|参与认定事实的公民"],
      ["Clerk|书记员", "Keeps the record|负责记录庭审过程"],
    ],
  },
];

const process: HeldOut<Topic>[] = [
  {
    field: "computing",
    title: "The instruction cycle|指令的执行周期",
    names: "instruction cycle|fetch decode execute|fetch execute|指令周期",
    idea: "A processor repeats the same three moves billions of times a second.|处理器每秒把同样的三个动作重复数十亿次。",
    facts: [
      ["Fetch|取指", "Read an instruction from memory|从内存读出一条指令"],
      ["Decode|译码", "Work out what it asks for|分析指令要求的操作"],
      ["Execute|执行", "Do the work and keep the result|完成运算并保存结果"],
    ],
  },
  {
    field: "language",
    title: "Writing an essay|写好一篇文章",
    names: "essay writing|write an essay|writing process|写作步骤|写作过程",
    idea: "Good writing comes from several passes, each with one aim.|好文章是分几遍写成的，每一遍只解决一个问题。",
    facts: [
      ["Planning|构思", "Gather ideas and order them|收集材料，列出提纲"],
      ["Drafting|起草", "Get the whole argument down|把想法完整地写下来"],
      ["Revising|修改", "Mend structure and reasoning|调整结构和论证"],
      ["Proofreading|校对", "Correct spelling and punctuation|改正错字和标点"],
    ],
  },
  {
    field: "art",
    title: "Making a clay pot|陶器的制作",
    names: "pottery|clay pot|陶艺|制陶",
    idea: "Soft clay becomes hard and watertight through air and fire.|柔软的泥土经过风干和火烧，变得坚硬而不渗水。",
    facts: [
      ["Wedging|揉泥", "Air is pressed out of the clay|排出泥料中的气泡"],
      ["Throwing|拉坯", "The form rises on the wheel|在转盘上塑出器形"],
      ["Drying|晾坯", "Water slowly leaves the walls|让水分慢慢蒸发"],
      ["Glazing|施釉", "A glassy coat is brushed on|在表面涂上釉浆"],
      ["Firing|烧成", "The kiln fuses coat and body|入窑高温焙烧"],
    ],
  },
];

/** By genre. */
export const HELD_OUT = { law: laws, timeline, process, glossary };
