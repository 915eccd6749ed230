import { template } from "./template.ts";

export const development = {
  "architecture-patterns": template({
    keywords:
      "architecture architectural architect microservice design-pattern ddd domain-driven hexagonal cqrs event-sourcing event-store saga monolith solid dependency-injection bounded-context system-design coupling projection",
    blueprint:
      "Untangle a service into layers without changing what it does. The skill decides which layer owns each duty, which way imports may point, and where a port breaks a cycle.",
    inputs: {
      "app/orders.py": "Business rules mixed with storage",
      "app/storage.py": "Storage that imports the rules back",
      "app/main.py": "The entry point, which must go on working",
    },
    deliver: {
      "app/orders.py": [
        "Rules that take a port",
        "command",
        "No forbidden import; hidden cases pass with an in-memory adapter",
      ],
      "app/storage.py": ["The adapter", "command", "The entry point behaves as before on hidden requests"],
      "out/violations.csv": ["importer, imported, rule", "table", "The violations in the original code"],
    },
    constraints: [
      "Read imports from the syntax tree, those inside functions too.",
      "Refuse dynamic imports, and everything moved into one module.",
    ],
  }),
  backend: template({
    keywords:
      "backend api rest restful graphql grpc endpoint server fastapi django flask express nestjs spring springboot rails laravel aspnet dotnet nodejs middleware openapi pagination jwt oauth",
    blueprint:
      "Finish the list and update endpoints of a service. The skill decides the form of cursors and errors, how a stale write is refused, and what a repeated request returns.",
    inputs: {
      "app.py": "A WSGI application with two unfinished handlers",
      "api.json": "Routes and resource shapes",
      "seed.json": "Records of two tenants, with equal timestamps",
    },
    deliver: {
      "app.py": ["The finished service", "command", "Status, headers and body for hidden request sequences"],
      "out/errors.json": ["Each error's code and status", "json", "The catalogue that the conventions give"],
    },
    constraints: [
      "Call the application in process; insert a record between two pages.",
      "Refuse offset paging, and any reply that shows another tenant's record.",
    ],
  }),
  "cms-platforms": template({
    keywords:
      "cms wordpress drupal joomla contentful strapi sanity ghost gutenberg headless-cms webflow hugo jekyll shortcode umbraco payload content-type",
    blueprint:
      "Move a blog's export into a new content model with its links whole. The skill decides how shortcodes become blocks, how slug clashes are settled, and which states are published.",
    inputs: {
      "export.xml": "Posts, revisions, drafts, terms and attachments",
      "model.json": "The target content types",
    },
    deliver: {
      "out/entries.json": ["The converted entries", "json", "Blocks, references and states of each entry"],
      "out/redirects.csv": ["from, to, status", "table", "Each old public address reaches its entry in one hop"],
    },
    constraints: [
      "Include nested shortcodes and two posts with one slug.",
      "Refuse a published draft, and redirects that all lead to the home page.",
    ],
  }),
  "ecommerce-development": template({
    keywords:
      "shopify woocommerce magento medusa storefront cart liquid bigcommerce saleor coupon discount checkout product-variant headless-commerce prestashop",
    blueprint:
      "Implement the pricing of a shop's cart. The skill decides which promotions stack and in what order, how a discount is spread over lines, and where tax is rounded.",
    inputs: {
      "cart.py": "Pricing that knows only list prices",
      "store.json": "Variants, promotions, tax classes and shipping bands",
      "carts.json": "Carts to be priced",
    },
    deliver: {
      "cart.py": ["The pricing", "command", "Lines, tax and total of hidden carts, to the cent"],
      "out/totals.csv": ["cart, discount, shipping, tax, total", "table", "The visible carts' figures"],
    },
    constraints: [
      "Include a discount that takes a cart below free shipping, and a leftover cent.",
      "Refuse lines that do not add up to the total, and prices taken from the client.",
    ],
  }),
  "framework-internals": template({
    keywords:
      "internals compiler runtime parser ast bytecode interpreter llvm jit codegen kernel-dispatch operator reconciler framework-core metaprogramming generics type-system concurrency async memory-safety rust golang",
    blueprint:
      "Add an operator to a small expression framework, through its registry, type rules and optimiser. The skill decides the places to register it, the promotion of types, and which rewrites are sound.",
    inputs: {
      "framework/ops.py": "The registry of operators",
      "framework/passes.py": "Constant folding and rewriting",
      "framework/run.py": "The dispatcher",
    },
    deliver: {
      "framework/ops.py": ["The new operator", "command", "Values, types and errors of hidden expressions"],
      "framework/passes.py": ["Its rewrites", "command", "Hidden graphs shrink as prescribed and keep their values"],
    },
    constraints: [
      "Include an operand with a side effect, which must not be folded away.",
      "Refuse a special case in the dispatcher, and an optimiser turned off.",
    ],
  }),
  frontend: template({
    keywords:
      "frontend front-end react vue angular svelte css tailwind html component jsx dom responsive accessibility wcag aria shadcn redux vite browser-ui web-component javascript typescript",
    blueprint:
      "Mend a form page so that it works by keyboard and on narrow screens. The skill decides how fields, hints and errors are tied together, which elements to use, and the breakpoints.",
    inputs: {
      "index.html": "A form with clickable divs, repeated ids and loose labels",
      "style.css": "Fixed widths and removed focus outlines",
      "content.json": "The text and fields that must remain",
    },
    deliver: {
      "index.html": [
        "The mended page",
        "command",
        "The parsed tree has the right names, roles, references and tab order",
      ],
      "style.css": [
        "The mended styles",
        "file",
        "The prescribed breakpoints and focus rule occur; the fixed widths do not",
      ],
    },
    constraints: [
      "There is no browser: ask only what html.parser and the style sheet's text can show.",
      "Refuse removed or hidden controls, and one label for all.",
    ],
  }),
  "full-stack": template({
    keywords:
      "full-stack fullstack nextjs next-js nuxt remix sveltekit mern trpc web-app web-application saas scaffold boilerplate monorepo turborepo server-component blazor",
    blueprint:
      "Carry one new field through the database, the API and the page. The skill decides its name and form in each layer, where it is validated, and what old clients get.",
    inputs: {
      "schema.sql": "The SQLite schema",
      "server.py": "A WSGI application that serves JSON and a form",
      "feature.md": "The field that is wanted",
    },
    deliver: {
      "migration.sql": ["The schema change", "command", "Hidden old rows get the right value"],
      "server.py": [
        "The API and the page",
        "command",
        "A hidden value posted by form is stored, survives a restart and is shown escaped",
      ],
    },
    constraints: [
      "Check one whole round trip in process, and one request of an old client.",
      "Refuse validation in the page alone, and state kept only in memory.",
    ],
  }),
  gaming: template({
    keywords:
      "game gaming gameplay unity godot unreal gdscript sprite shader multiplayer ecs roblox minecraft phaser player npc level-design game-engine",
    blueprint:
      "Mend the turn loop of a grid game so that recorded matches replay. The skill decides the order of phases, how collisions are settled, and how effects stack and expire.",
    inputs: {
      "game.py": "A simulation with faults in its turn order",
      "level.json": "The map, units and effects",
      "moves.jsonl": "A recorded match with its random seed",
    },
    deliver: {
      "game.py": ["The mended simulation", "command", "The state after every turn of hidden matches"],
      "out/result.json": ["The visible match's end", "json", "Winner, turn and each unit's state"],
    },
    constraints: [
      "Use integers and a given random generator; include two units that swap places.",
      "Refuse a right winner with wrong turns on the way.",
    ],
  }),
  mobile: template({
    keywords:
      "mobile ios android swift swiftui kotlin flutter react-native expo xcode jetpack-compose app-store iphone dart maui apk testflight",
    blueprint:
      "Prepare an app's manifests for release and mend its offline sync. The skill decides which permissions each feature needs, how build numbers are made, and who wins an edit conflict.",
    inputs: {
      "AndroidManifest.xml": "Too many permissions and a broken deep link",
      "features.json": "What the app uses, and the release's version",
      "sync.py": "A model of the queue of offline edits",
    },
    deliver: {
      "AndroidManifest.xml": [
        "The release manifest",
        "command",
        "Parsed permissions, links and version are as prescribed",
      ],
      "sync.py": ["The mended sync", "command", "Devices agree after hidden sequences of edits and lost connections"],
    },
    constraints: [
      "No SDK or emulator is at hand: check manifests and logic.",
      "Refuse asking for every permission, and a sync that brings deleted items back.",
    ],
  }),
  "package-distribution": template({
    keywords:
      "package packaging publish npm pypi pip uv poetry nuget cargo maven homebrew wheel pyproject semver versioning release changelog registry lockfile dependency-upgrade distribution",
    blueprint:
      "Cut a library's release: choose its version, write the notes and build the archive. The skill decides which changes are breaking, how reverts cancel, and which files ship.",
    inputs: {
      "changes.json": "Changes since the last release, with a revert and a hidden break",
      "package/metadata.json": "Name, version and file patterns",
      "package/lib.py": "The library, beside files that must not ship",
    },
    deliver: {
      "out/CHANGELOG.md": ["The release's notes", "sections", "The version, and each change under its heading"],
      "out/release.zip": [
        "The archive",
        "command",
        "It has exactly the right members, imports, and reports the new version",
      ],
    },
    constraints: [
      "Nothing is uploaded or installed from a registry.",
      "Refuse an archive of the whole folder, and notes that copy every change.",
    ],
  }),
  scripting: template({
    keywords:
      "bash shell script scripting powershell zsh posix awk sed regex shellcheck python perl lua ruby one-liner makefile",
    blueprint:
      "Make a script that files incoming data safe to run twice and on any file name. The skill decides the naming scheme, what happens on a clash, and the exit codes.",
    inputs: {
      "organise.sh": "A script with unquoted names and ignored failures",
      "incoming.json": "Sample file names and contents",
    },
    deliver: {
      "organise.sh": ["The mended script", "command", "The tree, output and status for hidden folders, run twice"],
      "out/plan.csv": ["from, to", "table", "The moves for the sample files"],
    },
    constraints: [
      "Hidden names hold spaces, glob characters and a leading dash.",
      "Refuse an overwritten file, and a dry run that changes anything.",
    ],
  }),
};
