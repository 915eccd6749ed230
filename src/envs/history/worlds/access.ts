import { defineWorld, NONE } from "../declaration.ts";

const user = { is: "user", label: { en: "user", zh: "用户" } } as const;
const group = { is: "group", label: { en: "group", zh: "用户组" } } as const;

function isWithin(parent: Int32Array, group: number, ancestor: number): boolean {
  for (let at = group; at !== NONE; at = parent[at]) if (at === ancestor) return true;
  return false;
}

export const access = defineWorld({
  name: "access",
  theme: "security",
  summary: "clearance inherited down a tree of groups, and doors that need it",
  setting: {
    en: "This is the access log of a research site. A group's group clearance is its own grant plus the group clearance of its parent, or just its own grant if it has no parent. A user's effective clearance is the larger of the user's pass level and the group clearance of the user's home group. Both clearances follow every change at once.",
    zh: "这是一个研究园区的门禁日志。用户组的组权限等于其自有授权加上其上级组的组权限；没有上级组时就等于自有授权。用户的有效权限取其通行证等级与所属组的组权限中较大的一个。两种权限都随每次变动立即更新。",
  },
  entities: {
    user: {
      noun: ["user", "users", "用户"],
      names: {
        en: "Mina, Noel, Olga, Pavel, Rania, Soren, Tessa, Umar, Vera",
        zh: "小唐, 小宋, 小韩, 小曹, 小许, 小邓, 小沈, 小彭, 小苏",
      },
      count: [3, 4, 4, 5, 7],
    },
    group: {
      noun: ["group", "groups", "用户组"],
      names: {
        en: "Optics, Chemistry, Facilities, Finance, Software, Legal, Design, Acoustics",
        zh: "光学组, 化学组, 后勤组, 财务组, 软件组, 法务组, 设计组, 声学组",
      },
      count: [3, 4, 4, 5, 6],
    },
    door: {
      noun: ["door", "doors", "门禁点"],
      names: {
        en: "Vault, Cleanroom, Workshop, Rooftop, Basement, Library",
        zh: "保险库, 洁净室, 车间, 天台, 地下室, 资料室",
      },
      count: [3, 3, 3, 4, 4],
    },
  },
  variables: {
    home: { of: "user", holds: "group", label: { en: "home group", zh: "所属组" }, start: [0, 2] },
    pass: { of: "user", label: { en: "pass level", zh: "通行证等级" }, ordinal: true, start: 0 },
    effective: { of: "user", label: { en: "effective clearance", zh: "有效权限" }, ordinal: true, start: 0 },
    inside: { of: "user", label: { en: "time inside", zh: "累计停留分钟数" }, start: [0, 40] },
    parent: { of: "group", holds: "group", label: { en: "parent", zh: "上级组" }, start: NONE },
    grant: { of: "group", label: { en: "own grant", zh: "自有授权" }, ordinal: true, start: [1, 6] },
    clearance: { of: "group", label: { en: "group clearance", zh: "组权限" }, ordinal: true, start: 0 },
    required: { of: "door", label: { en: "required clearance", zh: "所需权限" }, start: 0, constant: true },
    entries: { of: "door", label: { en: "entry count", zh: "累计进入次数" }, start: [0, 6] },
  },
  open({ parent, required }, rng) {
    const order = rng.shuffle([...parent.keys()]);
    for (let index = 1; index < order.length - 1; index++) parent[order[index]] = order[rng.int(0, index - 1)];
    for (const [index, door] of rng.shuffle([...required.keys()]).entries()) required[door] = 3 * index + rng.int(2, 4);
  },
  derive({ parent, grant, clearance, home, pass, effective }) {
    for (let group = 0; group < parent.length; group++) {
      clearance[group] = 0;
      for (let at = group; at !== NONE; at = parent[at]) clearance[group] += grant[at];
    }
    for (let user = 0; user < home.length; user++) effective[user] = Math.max(pass[user], clearance[home[user]]);
  },
  invariant: ({ parent }) => parent.every((above, group) => !isWithin(parent, above, group)),
  events: (event) => [
    event({
      name: { en: "door attempt", zh: "刷卡" },
      weight: 6,
      fields: {
        user,
        door: { is: "door", label: { en: "door", zh: "门禁点" } },
        minutes: { is: [5, 45], label: { en: "number of minutes", zh: "分钟数" } },
      },
      rule: {
        en: "Adds the minutes to the user's time inside at once, and 1 to the door's entry count. The user's pass level then becomes 0, whether or not the pass was needed. Refused if the user's effective clearance is below the door's required clearance.",
        zh: "用户的累计停留分钟数立即增加该分钟数，门禁点的累计进入次数加1；随后用户的通行证等级归0，不论这次是否用得上通行证。若用户的有效权限低于门禁点的所需权限则拒绝。",
      },
      allowed: ({ effective, required }, { user, door }) => effective[user] >= required[door],
      apply({ inside, entries, pass }, { user, door, minutes }) {
        inside[user] += minutes;
        entries[door]++;
        pass[user] = 0;
      },
      say: {
        en: [
          "{user} tried the {door} door, for a visit of {minutes} minutes",
          "door attempt at the {door} by {user}, for {minutes} minutes",
          "{user} swiped a badge at the {door} for a stay of {minutes} minutes",
        ],
        zh: [
          "{user}在{door}刷卡，申请停留{minutes}分钟",
          "{door}读到{user}刷卡，登记时长{minutes}分钟",
          "刷卡记录：{user}，{door}，{minutes}分钟",
        ],
      },
    }),
    event({
      name: { en: "reassignment", zh: "调组" },
      weight: 2,
      fields: { user, group },
      rule: {
        en: "The group becomes the user's home group, in place of the old one. Refused if it is the home group already.",
        zh: "该用户组成为用户的所属组（取代原所属组）。若本就是其所属组则拒绝。",
      },
      allowed: ({ home }, { user, group }) => home[user] !== group,
      apply({ home }, { user, group }) {
        home[user] = group;
      },
      say: {
        en: [
          "{user} was reassigned to {group}",
          "please reassign {user} to {group}",
          "reassignment to {group} for {user}",
        ],
        zh: ["{user}调到{group}", "请把{user}调入{group}", "调组单：{user}，调往{group}"],
      },
    }),
    event({
      name: { en: "nesting", zh: "挂靠" },
      weight: 2,
      fields: { group, above: { is: "group", label: { en: "new parent", zh: "新上级组" } } },
      rule: {
        en: "The new parent becomes the group's parent, in place of any other. Groups under the group stay under it. Refused if it is the parent already, or if the new parent is itself under the group, directly or through other groups.",
        zh: "新上级组成为该用户组的上级组（取代原上级组），该组的下级仍挂在该组之下。若本就是其上级组，或新上级组是该组的直接或间接下级，则拒绝。",
      },
      allowed: ({ parent }, { group, above }) => parent[group] !== above && !isWithin(parent, above, group),
      apply({ parent }, { group, above }) {
        parent[group] = above;
      },
      say: {
        en: [
          "{group} was nested under {above}",
          "make {above} the parent of {group}",
          "nesting order: {group} goes under {above}",
        ],
        zh: ["{group}挂靠到{above}之下", "请把{above}设为{group}的上级组", "挂靠单：{group}归到{above}下面"],
      },
    }),
    event({
      name: { en: "detachment", zh: "脱离上级" },
      fields: { group },
      rule: {
        en: "The group's parent becomes none. Groups under it stay under it. Refused if it has no parent.",
        zh: "该用户组的上级组变为无，其下级仍挂在该组之下。若本就没有上级组则拒绝。",
      },
      allowed: ({ parent }, { group }) => parent[group] !== NONE,
      apply({ parent }, { group }) {
        parent[group] = NONE;
      },
      say: {
        en: [
          "{group} was detached from any parent",
          "detach {group}, so that it has no parent",
          "detachment order for {group}",
        ],
        zh: ["{group}脱离上级", "请让{group}脱离上级，独立出来", "脱离上级的通知：{group}"],
      },
    }),
    event({
      name: { en: "grant change", zh: "调整授权" },
      weight: 2,
      fields: { group, level: { is: [0, 7], label: { en: "level", zh: "等级" }, ordinal: true } },
      rule: {
        en: "The group's own grant becomes the level. Refused if it is that already.",
        zh: "该用户组的自有授权变为该等级。若本就是该等级则拒绝。",
      },
      allowed: ({ grant }, { group, level }) => grant[group] !== level,
      apply({ grant }, { group, level }) {
        grant[group] = level;
      },
      say: {
        en: [
          "the own grant of {group} was set to level {level}",
          "security review: set the grant of {group} to level {level}",
          "grant change for {group}, to level {level}",
        ],
        zh: [
          "{group}的自有授权设为{level}级",
          "安全复核：把{group}的自有授权定为{level}级",
          "{group}调整授权，改为{level}级",
        ],
      },
    }),
    event({
      name: { en: "pass issue", zh: "发放通行证" },
      weight: 1.5,
      fields: { user, level: { is: [4, 14], label: { en: "level", zh: "等级" }, ordinal: true } },
      rule: {
        en: "The user's pass level becomes the level. Refused unless the user's pass level is 0.",
        zh: "用户的通行证等级变为该等级。用户的通行证等级不是0则拒绝。",
      },
      allowed: ({ pass }, { user }) => pass[user] === 0,
      apply({ pass }, { user, level }) {
        pass[user] = level;
      },
      say: {
        en: [
          "{user} was issued a pass of level {level}",
          "please issue a level {level} pass to {user}",
          "pass issue at the front desk: {user}, level {level}",
        ],
        zh: ["向{user}发放{level}级通行证", "请给{user}办一张{level}级通行证", "前台发放通行证：{user}，{level}级"],
      },
    }),
  ],
  voids: {
    en: [
      "security drill, not real: {event}",
      "policy simulator only, nothing applied: {event}",
      "unapproved draft, never carried out: {event}",
    ],
    zh: ["安全演练，并非真实情况：{event}", "仅为策略模拟，未实际生效：{event}", "未获批的草稿，从未执行：{event}"],
  },
  noise: {
    en: [
      "{user} asked what lies behind the {door} door",
      "there is a rumour that {user} may join {group}",
      "the badge reader at the {door} was cleaned",
      "{group} plans to review its rights in {n} weeks",
    ],
    zh: [
      "{user}打听{door}里面有什么",
      "听说{user}可能要去{group}",
      "{door}的读卡器擦洗过了",
      "{group}打算{n}周后复核权限",
    ],
  },
});
