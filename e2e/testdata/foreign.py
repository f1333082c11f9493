"""Checks the files that the exported packages wrote, and writes some for them to read."""
import datetime as dt
import pyarrow as pa, pyarrow.feather as feather, pyarrow.parquet as pq

at = dt.datetime(2024, 3, 1, 12, 0, 0, 250000, dt.timezone.utc)
for table in pq.read_table("ours.parquet"), feather.read_table("ours.arrow"):
    rows = table.select(["ID", "From", "To", "Placed"]).to_pylist()
    assert rows == [dict(ID=1, From="a", To="b", Placed=at), dict(ID=2, From="c", To="d", Placed=None)], rows

def write(name, **changed):
    # The columns are in another order than the type's, and have pyarrow's usual types.
    columns = dict(To=["b", "d"], Extra=[1.5, 2.5], Placed=[at, None], From=["a", "c"], ID=[1, 2], Tags=[["x", "y"], []]) | changed
    table = pa.table({key: values for key, values in columns.items() if values is not None})
    if name == "empty":
        table = table.slice(0, 0)
    feather.write_feather(table, name + ".arrow")
    pq.write_table(table, name + ".parquet", use_deprecated_int96_timestamps=name == "int96")

write("usual")
write("empty")
write("int96")
write("wide", From=pa.array(["a", "c"], pa.large_string()), Placed=pa.array([at, None], pa.timestamp("ms")), ID=pa.array([1, 2], pa.uint8()))
write("overflow", ID=[1, 1 << 40])
write("far", Placed=[at.replace(year=9999), None])
write("text", ID=["1", "2"])
write("date", Placed=[at.date(), None])
write("duration", ID=[dt.timedelta(microseconds=1), dt.timedelta(microseconds=2)])
write("flat", Tags=["x", "y"])
write("other", To=None, Placed=None, From=None, ID=None, Tags=None)
