import type { Words } from "./words.ts";

/** Lessons without a law. A fact is a year and its event, a stage and what happens in it, or a term and its meaning. */
export interface Topic {
  field: string;
  title: Words;
  idea: Words;
  facts: [key: Words, value: Words][];
}

/** A brief takes some of the events. */
export const TIMELINES: Topic[] = [
  {
    field: "history",
    title: "The French Revolution|法国大革命",
    idea: "A revolt against the king led to a republic, and then to an empire.|反抗王权的革命先建立了共和国，随后又走向帝国。",
    facts: [
      ["1789|1789年", "The Bastille is stormed|攻占巴士底狱"],
      ["1791|1791年", "The king flees to Varennes|国王出逃瓦雷讷"],
      ["1792|1792年", "The monarchy is abolished|废除君主制"],
      ["1793|1793年", "Louis XVI is executed|路易十六被处决"],
      ["1794|1794年", "Robespierre falls|罗伯斯庇尔倒台"],
      ["1799|1799年", "Bonaparte seizes power|拿破仑发动雾月政变"],
      ["1804|1804年", "The Empire is proclaimed|法兰西第一帝国建立"],
    ],
  },
  {
    field: "history",
    title: "The dynasties of China|中国古代王朝的更替",
    idea: "Times of unity and times of division followed each other for centuries.|千百年间，统一与分裂交替出现。",
    facts: [
      ["581|581年", "The Sui dynasty is founded|隋朝建立"],
      ["618|618年", "The Tang dynasty begins|唐朝建立"],
      ["755|755年", "An Lushan rebels|安史之乱爆发"],
      ["960|960年", "The Song dynasty is founded|北宋建立"],
      ["1271|1271年", "Kublai Khan proclaims the Yuan|忽必烈定国号为元"],
      ["1368|1368年", "The Ming dynasty begins|明朝建立"],
      ["1644|1644年", "Qing forces enter Beijing|清军进入北京"],
    ],
  },
  {
    field: "history",
    title: "The age of ocean voyages|大航海时代",
    idea: "Long voyages tied the continents together by sea.|远洋航行把各个大陆连接了起来。",
    facts: [
      ["1405|1405年", "Zheng He first sets sail|郑和首次下西洋"],
      ["1488|1488年", "Dias rounds the Cape|迪亚士绕过好望角"],
      ["1492|1492年", "Columbus reaches the Caribbean|哥伦布到达加勒比海"],
      ["1498|1498年", "Da Gama lands in India|达·伽马抵达印度"],
      ["1522|1522年", "The first ship circles the globe|首次环球航行完成"],
      ["1642|1642年", "Tasman sights New Zealand|塔斯曼望见新西兰"],
      ["1770|1770年", "Cook charts eastern Australia|库克测绘澳大利亚东岸"],
    ],
  },
  {
    field: "astronomy",
    title: "Milestones of spaceflight|航天史上的里程碑",
    idea: "Within one lifetime, we went from a small satellite to a home in orbit.|短短几十年，人类就从发射小卫星走到了长期驻留太空。",
    facts: [
      ["1957|1957年", "Sputnik reaches orbit|第一颗人造卫星入轨"],
      ["1961|1961年", "Gagarin circles the Earth|加加林绕地球飞行"],
      ["1969|1969年", "People walk on the Moon|人类踏上月球"],
      ["1977|1977年", "The Voyager probes set out|旅行者号探测器启程"],
      ["1990|1990年", "The Hubble telescope is launched|哈勃望远镜升空"],
      ["2000|2000年", "A crew moves into the space station|国际空间站开始有人常驻"],
      ["2019|2019年", "A probe lands on the lunar far side|嫦娥四号着陆月球背面"],
    ],
  },
  {
    field: "computing",
    title: "A short history of computing|计算机简史",
    idea: "Computers became smaller and cheaper, and then they were joined together.|计算机变得越来越小、越来越便宜，并最终连成网络。",
    facts: [
      ["1936|1936年", "Turing describes a universal machine|图灵提出通用计算机模型"],
      ["1947|1947年", "The transistor is invented|晶体管问世"],
      ["1958|1958年", "The first integrated circuit works|第一块集成电路诞生"],
      ["1969|1969年", "The ARPANET carries a message|阿帕网传出第一条消息"],
      ["1971|1971年", "A microprocessor goes on sale|微处理器上市"],
      ["1989|1989年", "The World Wide Web is proposed|万维网的构想被提出"],
      ["1991|1991年", "The Linux kernel is released|开源内核 Linux 发布"],
    ],
  },
  {
    field: "medicine",
    title: "Turning points in medicine|医学史上的转折点",
    idea: "Each discovery made a once deadly risk something that doctors could manage.|每一项发现，都让曾经致命的风险变得可以应对。",
    facts: [
      ["1628|1628年", "Harvey explains the circulation|哈维阐明血液循环"],
      ["1796|1796年", "Jenner tests a smallpox vaccine|詹纳试种牛痘"],
      ["1846|1846年", "Ether is shown to numb surgery|乙醚麻醉公开演示"],
      ["1867|1867年", "Lister reports antiseptic surgery|李斯特发表外科消毒法"],
      ["1895|1895年", "Röntgen discovers X-rays|伦琴发现 X 射线"],
      ["1928|1928年", "Fleming finds penicillin|弗莱明发现青霉素"],
      ["1980|1980年", "Smallpox is declared eradicated|天花被宣布根除"],
    ],
  },
  {
    field: "art",
    title: "Paintings that changed art|改变艺术史的名画",
    idea: "Painters moved from copying the world to showing how it feels.|画家从再现世界，逐渐转向表达感受。",
    facts: [
      ["1434|1434年", "Van Eyck paints the Arnolfini couple|凡·艾克绘制阿尔诺芬尼夫妇像"],
      ["1512|1512年", "The Sistine ceiling is finished|西斯廷教堂天顶画完工"],
      ["1642|1642年", "Rembrandt completes The Night Watch|伦勃朗完成《夜巡》"],
      ["1872|1872年", "Monet paints Impression, Sunrise|莫奈创作《日出·印象》"],
      ["1889|1889年", "Van Gogh paints The Starry Night|梵高创作《星月夜》"],
      ["1893|1893年", "Munch paints The Scream|蒙克创作《呐喊》"],
      ["1937|1937年", "Picasso paints Guernica|毕加索创作《格尔尼卡》"],
    ],
  },
  {
    field: "civics",
    title: "The growth of rights|权利观念的发展",
    idea: "Rights that were first won by a few were slowly extended to all.|起初只属于少数人的权利，逐步扩展到了所有人。",
    facts: [
      ["1215|1215年", "Magna Carta limits the king|《大宪章》限制王权"],
      ["1689|1689年", "England passes the Bill of Rights|英国通过《权利法案》"],
      ["1789|1789年", "France declares the rights of man|法国发表《人权宣言》"],
      ["1865|1865年", "The United States abolishes slavery|美国废除奴隶制"],
      ["1893|1893年", "New Zealand women win the vote|新西兰妇女获得选举权"],
      ["1948|1948年", "The Universal Declaration is adopted|《世界人权宣言》通过"],
      ["1989|1989年", "A treaty protects children|《儿童权利公约》通过"],
    ],
  },
];

/** A brief takes some of the terms. */
export const GLOSSARIES: Topic[] = [
  {
    field: "language",
    title: "Figures of speech|常见的修辞手法",
    idea: "A writer bends plain wording to make an idea vivid.|恰当的修辞能让表达更加生动。",
    facts: [
      ["Simile|比喻", 'Compares with "like" or "as"|用相似的事物打比方'],
      ["Personification|拟人", "Gives human traits to things|把事物当作人来写"],
      ["Hyperbole|夸张", "Overstates for effect|故意言过其实"],
      ["Irony|反语", "Says the opposite of what is meant|说的与本意正好相反"],
      ["Anaphora|反复", "Repeats an opening phrase|有意重复同一词句"],
      ["Metonymy|借代", "Names a thing by something linked to it|用相关的事物代替本体"],
      ["Antithesis|对比", "Sets opposites side by side|把相反的事物放在一起"],
    ],
  },
  {
    field: "music",
    title: "Marks in a score|乐谱中的演奏记号",
    idea: "A few signs tell the player how the notes should sound.|几个简单的记号，就能告诉演奏者怎样处理音符。",
    facts: [
      ["Legato|连音", "Join the notes smoothly|音与音之间圆滑连贯"],
      ["Staccato|断音", "Play short and detached|每个音短促而分明"],
      ["Crescendo|渐强", "Grow gradually louder|音量逐步增大"],
      ["Ritardando|渐慢", "Slow down little by little|速度逐步放缓"],
      ["Fermata|延长记号", "Hold beyond the written length|自由地加长音的时值"],
      ["Pizzicato|拨奏", "Pluck the string with a finger|用手指拨动琴弦"],
      ["Trill|颤音", "Alternate two neighbouring notes fast|相邻两音快速交替"],
    ],
  },
  {
    field: "biology",
    title: "Inside a cell|细胞的结构",
    idea: "Each part of a cell has a job of its own.|细胞的每个部分都有各自的分工。",
    facts: [
      ["Nucleus|细胞核", "Stores the genetic instructions|储存遗传信息"],
      ["Mitochondrion|线粒体", "Releases energy from food|进行有氧呼吸，释放能量"],
      ["Ribosome|核糖体", "Builds proteins|合成蛋白质"],
      ["Chloroplast|叶绿体", "Makes sugar with light|利用光能制造有机物"],
      ["Lysosome|溶酶体", "Breaks down worn parts|分解衰老的细胞器"],
      ["Vacuole|液泡", "Holds water and keeps the cell firm|储存水分，保持细胞坚挺"],
      ["Golgi body|高尔基体", "Sorts and packs products for export|加工、分类和包装产物"],
    ],
  },
  {
    field: "psychology",
    title: "Biases in judgement|常见的认知偏差",
    idea: "Mental shortcuts save time, but they err in ways that can be foreseen.|思维捷径能节省时间，却会带来可以预见的错误。",
    facts: [
      ["Anchoring|锚定效应", "Leaning on the first number heard|过分依赖最先得到的数字"],
      ["Confirmation bias|确认偏误", "Seeking only evidence that agrees|只寻找支持自己的证据"],
      ["Sunk cost fallacy|沉没成本谬误", "Going on because of past spending|因为已有投入而不肯放弃"],
      ["Hindsight bias|后见之明", "Feeling that you knew it all along|事后觉得自己早就料到"],
      ["Halo effect|光环效应", "Letting one virtue colour the rest|由一个优点推及整个人"],
      ["Loss aversion|损失厌恶", "Fearing losses more than liking gains|对失去比对得到更敏感"],
      ["Framing|框架效应", "Being swayed by the wording|选择随问题的说法而改变"],
    ],
  },
  {
    field: "geography",
    title: "Landforms made by water and ice|流水与冰川塑造的地貌",
    idea: "Moving water and ice wear land away in one place and build it up in another.|流水和冰川在一处侵蚀地表，又在另一处堆积。",
    facts: [
      ["Delta|三角洲", "Silt laid down at a river mouth|泥沙在河口堆积而成"],
      ["Oxbow lake|牛轭湖", "A bend cut off from its river|河湾被截断后留下的水域"],
      ["Canyon|峡谷", "A deep valley cut by a river|河流强烈下切形成的深谷"],
      ["Fjord|峡湾", "A glacial valley flooded by the sea|被海水淹没的冰川槽谷"],
      ["Moraine|冰碛垄", "A ridge of rubble left by ice|冰川搬运的碎石堆成的长垄"],
      ["Spit|沙嘴", "A tongue of sand built along a coast|沿岸泥沙堆成的狭长滩地"],
      ["Sinkhole|天坑", "A pit where limestone has collapsed|石灰岩溶蚀塌陷形成的深坑"],
    ],
  },
  {
    field: "economics",
    title: "Words in the economic news|读懂经济新闻",
    idea: "A handful of terms explain most headlines about the economy.|掌握几个术语，就能读懂大多数经济新闻。",
    facts: [
      ["Inflation|通货膨胀", "A general rise in prices|物价总水平持续上涨"],
      ["Recession|经济衰退", "A lasting fall in output|总产出持续下降"],
      ["Tariff|关税", "A tax on imported goods|对进出口商品征收的税"],
      ["Subsidy|补贴", "State money that lowers a cost|政府出资降低某项成本"],
      ["Monopoly|垄断", "A market with one seller|市场上只有一个卖家"],
      ["Deficit|财政赤字", "Spending in excess of revenue|政府支出超过收入"],
      ["Dividend|股息", "Profit paid out to shareholders|公司分给股东的利润"],
    ],
  },
  {
    field: "computing",
    title: "Data structures|常用的数据结构",
    idea: "The way that data is arranged decides which operations are fast.|数据的组织方式，决定了哪些操作更快。",
    facts: [
      ["Array|数组", "Finds any item by its position|按下标直接访问元素"],
      ["Stack|栈", "Returns the newest item first|后放入的元素先取出"],
      ["Queue|队列", "Returns the oldest item first|先放入的元素先取出"],
      ["Hash table|哈希表", "Finds a value by its key|根据键快速找到值"],
      ["Heap|堆", "Keeps the smallest item on top|随时取得最小的元素"],
      ["Linked list|链表", "Each item points to the next|每个结点指向下一个结点"],
      ["Trie|字典树", "Shares the prefixes of words|让单词共用相同的前缀"],
    ],
  },
  {
    field: "sport",
    title: "The parts of fitness|身体素质的组成",
    idea: "Being fit means several things, and each is trained in its own way.|身体素质包含多个方面，各有不同的练法。",
    facts: [
      ["Endurance|耐力", "Keeping going for a long time|长时间持续运动的能力"],
      ["Strength|力量", "Exerting force against a load|肌肉克服阻力的能力"],
      ["Flexibility|柔韧性", "Moving joints through a wide range|关节大幅度活动的能力"],
      ["Agility|灵敏性", "Changing direction quickly|迅速改变方向的能力"],
      ["Balance|平衡性", "Staying steady and upright|保持身体稳定的能力"],
      ["Coordination|协调性", "Using body parts smoothly together|身体各部位相互配合的能力"],
      ["Reaction time|反应速度", "Answering a signal without delay|对信号迅速作出应答的能力"],
    ],
  },
];

/** A brief takes every stage. */
export const PROCESSES: Topic[] = [
  {
    field: "psychology",
    title: "How a memory forms|记忆的过程",
    idea: "To remember something, we must take it in, keep it and find it again.|要记住一件事，必须先接收，再保存，最后还能找回。",
    facts: [
      ["Encoding|编码", "Attention turns input into a trace|把注意到的信息转化为痕迹"],
      ["Storage|存储", "The trace is kept over time|痕迹在头脑中保留下来"],
      ["Retrieval|提取", "A cue brings it back to mind|借助线索重新想起"],
    ],
  },
  {
    field: "biology",
    title: "From gene to protein|从基因到蛋白质",
    idea: "A cell copies a gene, reads the copy and shapes the product.|细胞先复制基因的信息，再据此合成产物并使其成形。",
    facts: [
      ["Transcription|转录", "The gene is copied into RNA|以基因为模板合成 RNA"],
      ["Translation|翻译", "A ribosome links amino acids|核糖体把氨基酸连成肽链"],
      ["Folding|折叠", "The chain takes its working shape|肽链形成有功能的空间结构"],
    ],
  },
  {
    field: "geography",
    title: "How sediment moves|泥沙的旅程",
    idea: "A river takes land from its hills and leaves it on its plains.|河流把山地的泥沙带到平原。",
    facts: [
      ["Erosion|侵蚀", "Fast water loosens soil and rock|急流冲刷土壤和岩石"],
      ["Transport|搬运", "The current carries the grains|水流携带泥沙前进"],
      ["Deposition|沉积", "Slow water drops its load|流速减慢，泥沙落下"],
    ],
  },
  {
    field: "engineering",
    title: "The four-stroke engine|四冲程发动机",
    idea: "Only one stroke in four does work, and the others prepare for it.|四个冲程中只有一个对外输出动力，其余都在为它做准备。",
    facts: [
      ["Intake|吸气", "Air and fuel are drawn in|空气和燃料进入气缸"],
      ["Compression|压缩", "The piston squeezes the mixture|活塞挤压混合气体"],
      ["Power|做功", "Burning gas drives the piston down|高温燃气推动活塞"],
      ["Exhaust|排气", "Spent gas is pushed out|废气被推出气缸"],
    ],
  },
  {
    field: "biology",
    title: "The life of a butterfly|蝴蝶的一生",
    idea: "One animal lives in four very different bodies.|同一只昆虫，一生要经历四种截然不同的形态。",
    facts: [
      ["Egg|卵", "Laid on a food plant|产在寄主植物上"],
      ["Larva|幼虫", "Eats leaves and sheds its skin|取食叶片并多次蜕皮"],
      ["Pupa|蛹", "Is rebuilt inside a case|在外壳中重塑身体"],
      ["Adult|成虫", "Flies off to find a mate|展翅飞行，寻找配偶"],
    ],
  },
  {
    field: "ecology",
    title: "Making water safe to drink|自来水的净化",
    idea: "A waterworks removes large dirt first and germs last.|水厂先除去较大的杂质，最后杀灭病菌。",
    facts: [
      ["Coagulation|混凝", "Fine dirt is made to clump|让细小杂质聚成絮团"],
      ["Settling|沉淀", "Heavy clumps sink to the bottom|较重的絮团沉到池底"],
      ["Filtration|过滤", "Sand traps what is left|砂层截留剩余的颗粒"],
      ["Disinfection|消毒", "Chlorine kills the germs|加氯杀死微生物"],
    ],
  },
  {
    field: "language",
    title: "The arc of a story|故事的结构",
    idea: "Tension builds to a peak, and then it is released.|矛盾逐步积累，到达顶点之后得到化解。",
    facts: [
      ["Exposition|开端", "We meet the people and the place|交代人物和背景"],
      ["Rising action|发展", "Obstacles begin to mount|冲突不断加剧"],
      ["Climax|高潮", "The conflict comes to a head|矛盾到达顶点"],
      ["Falling action|回落", "The consequences unfold|各种后果逐渐显现"],
      ["Resolution|结局", "A new balance is found|局面重归平静"],
    ],
  },
  {
    field: "statistics",
    title: "A statistical inquiry|统计调查的步骤",
    idea: "Data can only answer a question that was asked with care.|只有问题提得清楚，数据才能给出答案。",
    facts: [
      ["Problem|提出问题", "Say what you want to know|明确想要了解什么"],
      ["Plan|设计方案", "Choose whom and what to measure|确定调查对象和指标"],
      ["Collection|收集数据", "Record and clean the values|记录并整理观测值"],
      ["Analysis|分析数据", "Plot them and look for patterns|绘制图表，寻找规律"],
      ["Conclusion|得出结论", "Answer, and state the doubt|作出回答并说明局限"],
    ],
  },
  {
    field: "agriculture",
    title: "From wheat to bread|从小麦到面包",
    idea: "Farmers, millers, bakers and yeast all have a part in a loaf.|一个面包，离不开农民、磨坊、面包师和酵母。",
    facts: [
      ["Harvesting|收割", "Ripe grain is cut and threshed|割下成熟的麦穗并脱粒"],
      ["Milling|磨粉", "Kernels are ground to flour|把麦粒碾成面粉"],
      ["Kneading|揉面", "Flour and water become dough|加水揉成光滑的面团"],
      ["Proving|发酵", "Yeast fills it with gas|酵母产生气体使其膨大"],
      ["Baking|烘烤", "Heat sets crumb and crust|高温使面包定型上色"],
    ],
  },
];
