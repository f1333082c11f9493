// Package json stands in for encoding/json, and passes the work to the faster library in library.go.
//
// Its types are those of encoding/json, and so are its errors: when the library fails, the call is repeated
// with encoding/json, whose result is returned. An UnmarshalJSON method can therefore run twice on bad input.
//
// To roll the change out safely:
//
//  1. Deploy with [StartShadow]. Every call then returns the result of encoding/json, and a sample of the
//     calls is compared with the library.
//  2. When no difference has been reported for long enough, remove that call.
//  3. To go back at any time, build with -tags stdjson.
package json

import (
	"encoding/json"
	"sync/atomic"
)

// onStandard is above zero while calls go to encoding/json: in shadow mode, and while a failed call is
// repeated. The latter covers the calls that UnmarshalJSON methods make meanwhile, or each level of nesting
// would double the work. Calls in other goroutines only become slower for that moment.
var onStandard int32

func useStandard() (done func()) {
	atomic.AddInt32(&onStandard, 1)
	return func() { atomic.AddInt32(&onStandard, -1) }
}

// Marshal is [json.Marshal].
func Marshal(v any) ([]byte, error) {
	if !isSwapped || atomic.LoadInt32(&onStandard) > 0 {
		shadowMarshal(v)
		return json.Marshal(v)
	}
	data, err := marshal(v)
	if err != nil {
		return marshalAgain(v)
	}
	return data, nil
}

func marshalAgain(v any) ([]byte, error) {
	defer useStandard()()
	return json.Marshal(v)
}

// Unmarshal is [json.Unmarshal].
func Unmarshal(data []byte, v any) error {
	if !isSwapped || atomic.LoadInt32(&onStandard) > 0 {
		shadowUnmarshal(data, v)
		return json.Unmarshal(data, v)
	}
	if unmarshal(data, v) != nil {
		return unmarshalAgain(data, v)
	}
	return nil
}

func unmarshalAgain(data []byte, v any) error {
	defer useStandard()()
	return json.Unmarshal(data, v)
}
