description: 512 MB containers, for a crowded queue.
extends: auto
# A JVM needs more than a fifth of so small a container beside its heap.
memory: { map: 512m, reduce: 512m, map-heap: 352m, reduce-heap: 352m }
reduce: { fetch-buffer: 0.5, parallel-fetches: 3, slow-start: 0.95 }
