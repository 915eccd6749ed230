import { defineWorld, NONE } from "../declaration.ts";

const parcel = { is: "parcel", label: { en: "parcel", zh: "包裹" } } as const;
const van = { is: "van", label: { en: "van", zh: "货车" } } as const;

export const parcels = defineWorld({
  name: "parcels",
  theme: "logistics",
  summary: "parcels that travel with whichever van they are on, within its weight limit",
  setting: {
    en: "This is the dispatch log of a courier. A parcel's carrier is the van that it is on, or none. A parcel's location is always a depot, even while it is on a van. A van's load is the sum of the weights of the parcels on it. Weights are in kg and distances in km.",
    zh: "这是一家快递公司的调度日志。包裹的承运车就是装着它的货车，不在车上则为无。包裹的所在地总是某个站点，在车上时也是如此。货车的载货量是车上各包裹的重量之和。重量以公斤计，里程以公里计。",
  },
  entities: {
    parcel: {
      noun: ["parcel", "parcels", "包裹"],
      names: {
        en: "P-Lamp, P-Kettle, P-Guitar, P-Rug, P-Clock, P-Tent, P-Vase, P-Drill, P-Mirror, P-Stool, P-Radio",
        zh: "台灯件, 水壶件, 吉他件, 地毯件, 挂钟件, 帐篷件, 花瓶件, 电钻件, 镜子件, 板凳件, 音箱件",
      },
      count: [4, 4, 5, 7, 9],
    },
    van: {
      noun: ["van", "vans", "货车"],
      names: { en: "Falcon, Badger, Otter, Heron, Bison, Lynx", zh: "猎鹰号, 灰獾号, 水獭号, 白鹭号, 野牛号, 山猫号" },
      count: [3, 3, 3, 4, 5],
    },
    depot: {
      noun: ["depot", "depots", "站点"],
      names: {
        en: "Northgate, Riverside, Hilltop, Oldtown, Harbour, Westfield",
        zh: "北门站, 河滨站, 山顶站, 老城站, 港口站, 西郊站",
      },
      count: [3, 3, 3, 3, 4],
    },
  },
  variables: {
    weight: { of: "parcel", label: { en: "weight", zh: "重量" }, start: [3, 12] },
    carrier: { of: "parcel", holds: "van", label: { en: "carrier", zh: "承运车" }, start: NONE },
    place: { of: "parcel", holds: "depot", label: { en: "location", zh: "所在地" }, start: [0, 2] },
    travelled: { of: "parcel", label: { en: "distance travelled", zh: "累计运输里程" }, start: [0, 40] },
    limit: { of: "van", label: { en: "weight limit", zh: "限重" }, start: [12, 20], constant: true },
    stop: { of: "van", holds: "depot", label: { en: "current depot", zh: "停靠站" }, start: [0, 2] },
    load: { of: "van", label: { en: "load", zh: "载货量" }, start: 0 },
    received: { of: "depot", label: { en: "received total", zh: "累计卸货量" }, start: [0, 20] },
  },
  open({ carrier, place, stop }) {
    for (const index of [0, 1, 2]) {
      carrier[index] = index;
      place[index] = stop[index];
    }
  },
  derive({ carrier, weight, load }) {
    load.fill(0);
    for (let parcel = 0; parcel < carrier.length; parcel++) {
      if (carrier[parcel] !== NONE) load[carrier[parcel]] += weight[parcel];
    }
  },
  invariant: ({ carrier, place, stop, load, limit }) =>
    load.every((kg, van) => kg <= limit[van]) &&
    carrier.every((van, parcel) => van === NONE || place[parcel] === stop[van]),
  events: (event) => [
    event({
      name: { en: "loading", zh: "装车" },
      weight: 4,
      fields: { parcel, van },
      rule: {
        en: "The van becomes the parcel's carrier, in place of any other. Refused if the parcel is on that van already, if the parcel's location is not the van's current depot, or if the van's load would exceed its weight limit.",
        zh: "该货车成为包裹的承运车（取代原承运车）。若包裹已在该车上、包裹的所在地不是该车的停靠站，或该车的载货量会超过限重，则拒绝。",
      },
      allowed: ({ carrier, place, stop, load, weight, limit }, { parcel, van }) =>
        carrier[parcel] !== van && place[parcel] === stop[van] && load[van] + weight[parcel] <= limit[van],
      apply({ carrier }, { parcel, van }) {
        carrier[parcel] = van;
      },
      say: {
        en: ["{parcel} was loaded onto {van}", "load {parcel} onto {van}", "loading scan: {parcel} onto {van}"],
        zh: ["{parcel}装上{van}", "请把{parcel}装到{van}上", "装车扫描：{parcel}，上{van}"],
      },
    }),
    event({
      name: { en: "drive", zh: "行车" },
      weight: 4,
      fields: {
        van,
        depot: { is: "depot", label: { en: "destination", zh: "目的地" } },
        km: { is: [5, 40], label: { en: "distance", zh: "里程" } },
      },
      rule: {
        en: "The destination becomes the van's current depot and the location of every parcel on it, and each of those parcels adds the distance to its distance travelled. Routes vary, so any distance is possible. Refused if the van is at the destination already.",
        zh: "目的地成为该车的停靠站，也成为车上每个包裹的所在地；这些包裹的累计运输里程各增加该里程。路线不固定，里程可以是任何数。若该车已停在目的地则拒绝。",
      },
      allowed: ({ stop }, { van, depot }) => stop[van] !== depot,
      apply({ stop, carrier, place, travelled }, { van, depot, km }) {
        stop[van] = depot;
        for (let parcel = 0; parcel < carrier.length; parcel++) {
          if (carrier[parcel] !== van) continue;
          place[parcel] = depot;
          travelled[parcel] += km;
        }
      },
      say: {
        en: [
          "{van} drove {km} km to {depot}",
          "dispatch sent {van} to {depot}, a drive of {km} km",
          "trip sheet for {van}: {km} km, bound for {depot}",
        ],
        zh: [
          "{van}行驶{km}公里开往{depot}",
          "调度派{van}去{depot}，车程{km}公里",
          "{van}的行车单：前往{depot}，{km}公里",
        ],
      },
    }),
    event({
      name: { en: "unloading", zh: "卸货" },
      weight: 2,
      fields: { parcel },
      rule: {
        en: "The parcel's carrier becomes none, and its weight is added to the received total of the depot that is its location. Refused if it is on no van.",
        zh: "包裹的承运车变为无，其所在地站点的累计卸货量增加该包裹的重量。若包裹不在任何车上则拒绝。",
      },
      allowed: ({ carrier }, { parcel }) => carrier[parcel] !== NONE,
      apply({ carrier, received, place, weight }, { parcel }) {
        carrier[parcel] = NONE;
        received[place[parcel]] += weight[parcel];
      },
      say: {
        en: ["{parcel} was unloaded", "please unload {parcel}", "unloading scan for {parcel}"],
        zh: ["{parcel}卸车", "请把{parcel}卸下来", "卸货扫描：{parcel}"],
      },
    }),
    event({
      name: { en: "repacking", zh: "重新打包" },
      weight: 2,
      fields: { parcel, kg: { is: [2, 15], label: { en: "new weight", zh: "新重量" }, ordinal: true } },
      rule: {
        en: "The parcel's weight becomes the new weight. Refused if the parcel is on a van whose load would then exceed its weight limit.",
        zh: "包裹的重量变为新重量。若包裹在车上，且该车的载货量会因此超过限重，则拒绝。",
      },
      allowed: ({ carrier, load, weight, limit }, { parcel, kg }) =>
        carrier[parcel] === NONE || load[carrier[parcel]] - weight[parcel] + kg <= limit[carrier[parcel]],
      apply({ weight }, { parcel, kg }) {
        weight[parcel] = kg;
      },
      say: {
        en: [
          "{parcel} was repacked to weigh {kg} kg",
          "repack {parcel}, new weight {kg} kg",
          "the sender ordered a repacking of {parcel} to {kg} kg",
        ],
        zh: [
          "{parcel}重新打包为{kg}公斤",
          "重新打包{parcel}，新重量{kg}公斤",
          "寄件人下单把{parcel}重新打包成{kg}公斤",
        ],
      },
    }),
  ],
  voids: {
    en: [
      "route simulation, not a real movement: {event}",
      "handset test, not real: {event}",
      "draft plan, never carried out: {event}",
    ],
    zh: ["线路模拟，并非真实作业：{event}", "手持终端测试，并非真实操作：{event}", "计划草稿，从未执行：{event}"],
  },
  noise: {
    en: [
      "a customer asked whether {parcel} might go through {depot}",
      "the driver of {van} has heard of a shortcut that saves {n} km",
      "dispatch is wondering whether {parcel} would fit on {van}",
      "{depot} had its gate repainted",
    ],
    zh: [
      "有客户问{parcel}会不会经过{depot}",
      "{van}的司机听说有条近路能省{n}公里",
      "调度在琢磨{van}装不装得下{parcel}",
      "{depot}的大门重新刷了漆",
    ],
  },
});
