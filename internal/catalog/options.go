package catalog

import "serbench/internal/emit/msgp"

// The variants' longer options, as reports print them. A test finds each line in its adapter.
const (
	cborSafe   = "cbor.EncOptions{" + cborOptions
	cborSorted = "cbor.EncOptions{Sort: cbor.SortCoreDeterministic,\n    " + cborOptions

	cborOptions = `Time: cbor.TimeRFC3339Nano, TimeTag: cbor.EncTagRequired}
cbor.DecOptions{MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32,
    MaxNestedLevels: 65535, UTF8: cbor.UTF8DecodeInvalid,
    DefaultMapType: reflect.TypeOf(map[string]any{})}`

	bsonCompat = `var registry = bson.NewRegistry()
enc.SetRegistry(registry)
enc.UseJSONStructTags()
dec.SetRegistry(registry)
dec.UseJSONStructTags()`

	msgpackCompat = `enc.SetCustomStructTag("json")
dec.SetCustomStructTag("json")`

	msgpackSafe = `dec.Reset(msgpackguard.NewReader(data))`

	parquetSafe = `parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true)
layout := fit.LayoutOf[T]()`

	gobSafe = `gob.Register([]any{})
gob.Register(map[string]any{})
gob.Register(time.Time{})
gob.Register(json.Number(""))`

	jsoniterSafe = `jsoniter.Config{EscapeHTML: true, SortMapKeys: true, ValidateJsonRawMessage: true, UseNumber: true}`

	jsonv2Safe = `json.FormatNilSliceAsNull(true), json.FormatNilMapAsNull(true),
jsonv1.FormatDurationAsNano(true), jsonv1.OmitEmptyWithLegacySemantics(true),
json.WithUnmarshalers(json.UnmarshalFromFunc(keepNumber))`

	msgpSafe = msgp.SafeDirectives + "`msg:\"name," + msgp.SafeOption + "\"` // on each slice and map"
)
