theme: software
languages: [en, zh]
description: >
  The runners of a build farm each have a disk of fixed size, which holds a cache and finished artifacts. Jobs are
  queued on a runner, run, or moved to another runner. Each job that runs adds to the cache and the artifacts, and is
  refused if the disk would overflow. Artifacts are uploaded, and the cache is pruned.
