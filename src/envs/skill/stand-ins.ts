/** Harbor's test scripts install their tools from the network. These take the installers' place, and use the host's. */

import { fileEntry, type Tree } from "../../sandbox/tree.ts";

export const STAND_INS = "/stand-ins";
const SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin";

/**
 * Python starts in isolation, and the workspace joins its path last and late, so that no file there can pose as the test
 * runner, a plugin or a module of the library. Scripts work out partial rewards from the report of `--ctrf`.
 */
const LAUNCHER = `import json, os, runpy, sys
mode, *args = sys.argv[1:]
workspace = [path for path in os.environ.get("PYTHONPATH", "").split(":") if path] + [""] * (mode != "pytest")
target = mode if mode in ("pytest", "-") else args.pop(0)

if mode in ("pytest", "-m") and target == "pytest":
    import pytest
    args = [part for arg in args for part in (arg.split("=", 1) if arg.startswith("--ctrf=") else [arg])]
    statuses, ctrf = {}, None
    if "--ctrf" in args:
        ctrf = os.path.abspath(args.pop(args.index("--ctrf") + 1))
        args.remove("--ctrf")

    class Plugin:
        def pytest_load_initial_conftests(self):
            sys.path += workspace
        def pytest_runtest_logreport(self, report):
            if report.when == "call" or not report.passed:
                statuses[report.nodeid] = report.outcome

    status = pytest.main(args, plugins=[Plugin()])
    if ctrf:
        summary = {each: [*statuses.values()].count(each) for each in ("passed", "failed", "skipped")}
        tests = [{"name": name, "status": each} for name, each in statuses.items()]
        os.makedirs(os.path.dirname(ctrf), exist_ok=True)
        with open(ctrf, "w") as file:
            json.dump({"results": {"summary": {"tests": len(tests), **summary}, "tests": tests}}, file)
    sys.exit(status)

sys.path += workspace
sys.argv = [mode, *args]
if mode == "-m":
    runpy.run_module(target, run_name="__main__", alter_sys=True)
else:
    main = sys.modules["__main__"] = type(sys)("__main__")
    exec(sys.stdin.read() if mode == "-" else target, vars(main))
`;

const real = (program: string): string => `"$(PATH=${SYSTEM_PATH} command -v ${program} || echo /usr/bin/${program})"`;

/** A virtual environment with the same programs. It replaces any that a policy left for the script to activate. */
const venv = (folder: string): string => `to=.venv
while [ $# -gt 0 ]; do
  case $1 in -p | --python | --prompt) shift ;; -*) ;; *) to=$1 ;; esac
  shift
done
rm -rf "$to/bin" && mkdir -p "$to/bin" && echo 'deactivate() { :; }' >"$to/bin/activate" || exit
for name in python python3 pip pip3 pytest; do
  printf '#!/bin/bash\\nexec "$(PATH=${folder}:${SYSTEM_PATH} command -v %s)" "$@"\\n' "\${name/%python/python3}" >"$to/bin/$name"
  chmod +x "$to/bin/$name"
done`;

/** Passes over uv's options, to the command. */
const uvx = (folder: string): string => `while [ $# -gt 0 ]; do
  case $1 in -p | -w | --python | --with | --with-requirements | --from | --*index | --*index-url) shift ;; -*) ;; *) break ;; esac
  shift
done
PATH=${folder}:$PATH
[[ $1 = *.py ]] && exec python3 "$@"
exec "\${1%%[=@]*}" "\${@:2}"`;

export const INSTALLERS = ["apt-get", "apt", "apk", "pip", "pip3"];

function scriptsIn(folder: string): Record<string, string> {
  const launch = `exec ${real("python3")} -I -B ${folder}/launcher.py`;
  const python = `case $1\${2:+ $2} in
  "-m pip" | "-m ensurepip") exit 0 ;;
  "-m venv") exec ${folder}/uv venv "\${@:3}" ;;
  "-m "* | "-c "* | - | "- "*) ${launch} "$@" ;;
  "") ${launch} - ;;
esac
exec ${real("python3")} "$@"`;
  return {
    ...Object.fromEntries([...INSTALLERS, "wget"].map((name) => [name, "exit 0"])),
    // Only a server in the sandbox can be reached.
    curl: `[[ $* =~ (^|[ /])(localhost|127\\.|0\\.0\\.0\\.0) ]] || exit 0\nexec ${real("curl")} "$@"`,
    uv: `[ "$1" = run ] && exec ${folder}/uvx "\${@:2}"\n[ "$1" = venv ] || exit 0\nshift\n${venv(folder)}`,
    uvx: uvx(folder),
    python,
    python3: python,
    pytest: `${launch} pytest "$@"`,
  };
}

/** `writable` are the folders that a policy had. */
export function standIns(writable: readonly string[], folder = STAND_INS): Tree {
  const installed = `${folder}/home/.local/bin`;
  const tree: Tree = new Map([
    ...Object.entries(scriptsIn(folder)).map(
      ([name, text]) => [`${folder}/${name}`, fileEntry(`#!/bin/bash\n${text}\n`, true)] as const,
    ),
    [`${folder}/launcher.py`, fileEntry(LAUNCHER)],
    // What uv's installer leaves for the script to read.
    [`${installed}/env`, fileEntry("")],
  ]);
  // Scripts run what they find there, and a policy may have put it there.
  return writable.includes("/root") ? tree.set("/root/.local/bin", { type: "link", target: installed }) : tree;
}

/** The system's programs come before the task's own path, which may lead into the workspace. */
export const standInVariables = (path?: string, folder = STAND_INS): Record<string, string> => ({
  PATH: [folder, SYSTEM_PATH, path].filter(Boolean).join(":"),
  HOME: `${folder}/home`,
});
