"""The words that a header may put in brackets, and what the reference says for each.

P stands for one or more of the function's parameters, and {} for them in the sentence. {first} is
its first parameter."""

AS_ABOVE = "as above"

OWNERSHIP = {
    "keeps nothing": "Keeps nothing of yours.",
    "makes P": "What it puts in {} is new, and yours to destroy.",
    "may make P": "If {} points to NULL, what it puts there is new, and yours to destroy.",
    "keeps P": "Keeps {} alive by a reference of its own.",
    "shares P": "Keeps the storage of {} alive, but not your handle.",
    "borrows P": "Uses {} in place; keep that valid, and free it yourself afterwards.",
    "takes P": "Takes {} over, unless it fails.",
    "calls P": "Keeps {} and `user` for later calls; keep them valid until then.",
    "lends": "The result belongs to {first}: do not free or destroy it.",
    "lends P": "What it puts in {} belongs to {first}: do not free or destroy it.",
    "static": "The result lasts as long as the library: do not free it.",
    "retains": "Adds a reference to {first}, which needs one more destroy.",
    "releases": "Gives up your reference to {first}, which may be NULL.",
    AS_ABOVE: "As described above.",
}

NEVER_FAILS = "never fails"
ERROR_GROUPS = {
    "access errors": "ARGUMENT BUSY MEMORY DEVICE FORBIDDEN",
    "launch errors": "ARGUMENT BUSY MEMORY UNAVAILABLE COMPILE DEVICE FORBIDDEN",
    "exchange errors": "ARGUMENT BUSY MEMORY UNAVAILABLE COMPILE DEVICE FORBIDDEN COMMUNICATION",
    "MPI errors": "UNAVAILABLE COMMUNICATION",
    "library errors": "ARG_WRONG ARG_WRONGSTATE LIB",
}

COPIES = {
    "no copy": "None.",
    "P to host": "What is stale of {} goes to the host.",
    "P to device": "What is stale of {} goes to the device.",
    "P to active": "What is stale of {} goes to the active side.",
    "P to side": "What is stale of {} goes to `side`.",
    "acquired": "What is stale of `array` goes to `side`, unless `access` is WRITE.",
    "storage to device": "What is stale of all of its storage goes to the device.",
    "inputs": "What it reads, or writes only in part, goes to the active side where it is stale.",
    "blocks": "Data that does not fit on the device goes there in blocks, and results come back.",
    "other devices": "What other contexts work on goes to their devices through the host.",
    "marks": "A byte for each column goes to the active side.",
    "result": "The result comes to the host.",
    "tables": "A map or a matrix's structure that is new or was written goes to the host to be "
    "checked, and the tables made from it go to the active side.",
    "halo rows": "Rows that travel between ranks cross in packed buffers, and their lists once; "
    "data that is split between the sides first goes to the active one.",
    "evictions": "Only other arrays, if they must be evicted to make room.",
    AS_ABOVE: "As described above.",
}

RANKS = {
    "local": "No.",
    "local write": "No, but a write to the data of a distributed Dat, map or matrix is logically "
    "collective.",
    "logically collective": "Logically, with distributed sets: it sends nothing, but all ranks "
    "call it or none.",
    "collective if distributed": "Yes on a distributed set; no on a serial one.",
    "collective": "Yes.",
}

# A word that stands alone in brackets, for all four facts.
SHORTHANDS = {
    "query": "keeps nothing | never fails | no copy | local",
    "getter": "lends | never fails | no copy | local",
    "constant": "static | never fails | no copy | local",
    "setter": "keeps nothing | ARGUMENT | no copy | local",
    "text setter": "keeps nothing | ARGUMENT MEMORY | no copy | local",
    "retain": "retains | ARGUMENT | no copy | local",
    "destroy": "releases | never fails | no copy | local",
    "exchange": "keeps nothing | exchange errors | halo rows | collective if distributed",
    "algebra": "keeps nothing | launch errors | inputs, blocks | local write",
}
