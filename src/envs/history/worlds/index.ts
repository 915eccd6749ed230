import { access } from "./access.ts";
import { accounts } from "./accounts.ts";
import { assembly } from "./assembly.ts";
import { auction } from "./auction.ts";
import { calls } from "./calls.ts";
import { courses } from "./courses.ts";
import { deployments } from "./deployments.ts";
import { incidents } from "./incidents.ts";
import { instruments } from "./instruments.ts";
import { ladder } from "./ladder.ts";
import { league } from "./league.ts";
import { library } from "./library.ts";
import { loyalty } from "./loyalty.ts";
import { parcels } from "./parcels.ts";
import { payments } from "./payments.ts";
import { quest } from "./quest.ts";
import { reservoirs } from "./reservoirs.ts";
import { reviews } from "./reviews.ts";
import { rooms } from "./rooms.ts";
import { samples } from "./samples.ts";
import { shifts } from "./shifts.ts";
import { territory } from "./territory.ts";
import { tickets } from "./tickets.ts";
import { warehouse } from "./warehouse.ts";

export const WORLDS = [
  warehouse,
  parcels,
  payments,
  accounts,
  tickets,
  calls,
  rooms,
  shifts,
  quest,
  territory,
  league,
  ladder,
  access,
  incidents,
  samples,
  instruments,
  library,
  courses,
  auction,
  loyalty,
  deployments,
  reviews,
  assembly,
  reservoirs,
];
