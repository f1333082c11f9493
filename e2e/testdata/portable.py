# Reads each row in rows.txt with Python's usual library for its format, and compares the
# records with those of the json row. Fields that the row is known to lose are left out.
import datetime, importlib, json, re, sys
import bson, cbor2, fastavro, flatbuffers, msgpack, pyarrow.ipc, pyarrow.parquet
from google.protobuf import descriptor_pb2, message_factory

sys.path.insert(0, ".")


def refuse(value):
    raise ValueError(f"not portable: {value}")


def read_protobuf(path):
    files = descriptor_pb2.FileDescriptorSet.FromString(open("users.descriptors", "rb").read())
    classes = message_factory.GetMessages(list(files.file))

    def plain(v):
        if hasattr(v, "ToNanoseconds"):
            return v.ToNanoseconds()
        if hasattr(v, "DESCRIPTOR"):
            if v.DESCRIPTOR.name == "Value":
                return plain(v.ListFields()[0][1])
            return {f.name: plain(getattr(v, f.name)) for f in v.DESCRIPTOR.fields}
        if hasattr(v, "items"):
            return {key: plain(item) for key, item in v.items()}
        return [plain(item) for item in v] if hasattr(v, "append") else v

    return plain(classes["serbench.UserList"].FromString(open(path, "rb").read()))["value"]


def read_flatbuffers(path):
    module = importlib.import_module("serbench.UserList")
    kinds = {n: name for name, n in vars(importlib.import_module("serbench.ValueKind").ValueKind).items() if isinstance(n, int)}

    def plain(v):
        name = type(v).__name__
        if isinstance(v, bytes):
            return v.decode()
        if isinstance(v, list):
            if v and type(v[0]).__name__.endswith("EntryT"):
                return {plain(entry.key): plain(entry.value) for entry in v}
            return [plain(item) for item in v]
        if name == "InstantT":
            return v.unixSeconds * 10**9 + v.nanos
        if name == "ValueT":
            return plain(getattr(v, kinds[v.kind].lower() + "Value"))
        return {key: plain(item) for key, item in vars(v).items()} if hasattr(v, "__dict__") else v

    root = module.UserList.GetRootAs(open(path, "rb").read(), 0)
    return plain(module.UserListT.InitFromObj(root))["value"]


def read_table(table):
    at = [name for name in table.column_names if fold(name) == "createdat"][0]
    table = table.set_column(table.column_names.index(at), at, table[at].cast("int64"))
    return table.to_pylist(maps_as_pydicts="strict")


READERS = {
    "JSON": lambda path: json.loads(open(path, "rb").read().decode(), parse_constant=refuse),
    "MessagePack": lambda path: msgpack.unpackb(open(path, "rb").read(), timestamp=2, ext_hook=lambda code, _: refuse(code)),
    "CBOR": lambda path: cbor2.loads(open(path, "rb").read()),
    "BSON": lambda path: bson.decode(open(path, "rb").read())["v"],
    "Protobuf": read_protobuf,
    "FlatBuffers": read_flatbuffers,
    "Avro": lambda path: list(fastavro.reader(open(path, "rb"))),
    "Parquet": lambda path: read_table(pyarrow.parquet.read_table(path)),
    "Arrow": lambda path: read_table(pyarrow.ipc.open_file(path).read_all()),
}


def fold(key):
    return key.replace("_", "").lower()


def microseconds(time):
    """Python's own times go no finer."""
    if isinstance(time, int):
        return time // 1000
    if isinstance(time, str):
        time = datetime.datetime.fromisoformat(re.sub(r"(\.\d{6})\d+", r"\1", time).replace("Z", "+00:00"))
    epoch = datetime.datetime(1970, 1, 1, tzinfo=datetime.timezone.utc)
    return (time - epoch) // datetime.timedelta(microseconds=1)


def normal(v, lost):
    if isinstance(v, dict):
        members = {fold(key): item for key, item in v.items() if fold(key) not in lost}
        return {key: microseconds(item) if key == "createdat" else normal(item, lost) for key, item in members.items()} or None
    if isinstance(v, list):
        return [normal(item, lost) for item in v] or None
    return ("bool", v) if isinstance(v, bool) else v  # or True would equal 1


for line in open("rows.txt"):
    codec, form, path, *lost = line.split()
    lost = {fold(name.split(".")[-1]) for name in lost}
    want, got = normal(READERS["JSON"]("encoded/json.batch"), lost), normal(READERS[form](path), lost)
    wrong = [(w, g) for w, g in zip(want, got) if w != g]
    print(codec, "same" if not wrong and len(want) == len(got) else wrong[:1])
