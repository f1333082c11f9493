package sample

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// withoutRepeats returns compact JSON with only the last value of each key, as loggers repeat
// keys and encoding/json reads them. It adds to lost the keys whose values differed.
func withoutRepeats(v gjson.Result, lost *[]string) string {
	if v.Type != gjson.JSON {
		return v.Raw
	}
	var parts []string
	at := map[string]int{}
	v.ForEach(func(key, child gjson.Result) bool {
		part := withoutRepeats(child, lost)
		if v.IsArray() {
			parts = append(parts, part)
			return true
		}
		part = key.Raw + ":" + part
		i, repeated := at[key.Str]
		if !repeated {
			at[key.Str], parts = len(parts), append(parts, part)
			return true
		}
		if parts[i] != part && len(*lost) < 100 && !slices.Contains(*lost, quote(key.Str)) {
			*lost = append(*lost, quote(key.Str))
		}
		parts[i] = part
		return true
	})
	return v.Raw[:1] + strings.Join(parts, ",") + v.Raw[len(v.Raw)-1:]
}
