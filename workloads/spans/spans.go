// Package spans holds the tracing workloads: Jaeger's Elasticsearch span, after the
// comparison in pavolloffay/golang-json-benchmark.
package spans

// Span is one record.
type Span struct {
	TraceID         string         `json:"traceID" msgpack:"traceID" msg:"traceID" bson:"traceID" parquet:"traceID"`
	SpanID          string         `json:"spanID" msgpack:"spanID" msg:"spanID" bson:"spanID" parquet:"spanID"`
	ParentSpanID    string         `json:"parentSpanID,omitempty" msgpack:"parentSpanID,omitempty" msg:"parentSpanID,omitempty" bson:"parentSpanID,omitempty" parquet:"parentSpanID"`
	Flags           uint32         `json:"flags,omitempty" msgpack:"flags,omitempty" msg:"flags,omitempty" bson:"flags,omitempty" parquet:"flags"`
	OperationName   string         `json:"operationName" msgpack:"operationName" msg:"operationName" bson:"operationName" parquet:"operationName"`
	References      []Reference    `json:"references" msgpack:"references" msg:"references" bson:"references" parquet:"references"`
	StartTime       uint64         `json:"startTime" msgpack:"startTime" msg:"startTime" bson:"startTime" parquet:"startTime"`
	StartTimeMillis uint64         `json:"startTimeMillis" msgpack:"startTimeMillis" msg:"startTimeMillis" bson:"startTimeMillis" parquet:"startTimeMillis"`
	Duration        uint64         `json:"duration" msgpack:"duration" msg:"duration" bson:"duration" parquet:"duration"`
	Tags            []KeyValue     `json:"tags" msgpack:"tags" msg:"tags" bson:"tags" parquet:"tags"`
	Tag             map[string]any `json:"tag,omitempty" msgpack:"tag,omitempty" msg:"tag,omitempty" bson:"tag,omitempty" parquet:"tag"`
	Logs            []Log          `json:"logs" msgpack:"logs" msg:"logs" bson:"logs" parquet:"logs"`
	Process         Process        `json:"process" msgpack:"process" msg:"process" bson:"process" parquet:"process"`
}

// Reference links a span to another.
type Reference struct {
	RefType string `json:"refType" msgpack:"refType" msg:"refType" bson:"refType" parquet:"refType"`
	TraceID string `json:"traceID" msgpack:"traceID" msg:"traceID" bson:"traceID" parquet:"traceID"`
	SpanID  string `json:"spanID" msgpack:"spanID" msg:"spanID" bson:"spanID" parquet:"spanID"`
}

// KeyValue is a tag, or a field of a log.
type KeyValue struct {
	Key   string `json:"key" msgpack:"key" msg:"key" bson:"key" parquet:"key"`
	Type  string `json:"type,omitempty" msgpack:"type,omitempty" msg:"type,omitempty" bson:"type,omitempty" parquet:"type"`
	Value any    `json:"value" msgpack:"value" msg:"value" bson:"value" parquet:"value"`
}

// Log is something that happened during a span.
type Log struct {
	Timestamp uint64     `json:"timestamp" msgpack:"timestamp" msg:"timestamp" bson:"timestamp" parquet:"timestamp"`
	Fields    []KeyValue `json:"fields" msgpack:"fields" msg:"fields" bson:"fields" parquet:"fields"`
}

// Process is what made a span.
type Process struct {
	ServiceName string         `json:"serviceName" msgpack:"serviceName" msg:"serviceName" bson:"serviceName" parquet:"serviceName"`
	Tags        []KeyValue     `json:"tags" msgpack:"tags" msg:"tags" bson:"tags" parquet:"tags"`
	Tag         map[string]any `json:"tag,omitempty" msgpack:"tag,omitempty" msg:"tag,omitempty" bson:"tag,omitempty" parquet:"tag"`
}
