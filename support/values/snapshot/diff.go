package snapshot

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Diff words each place at which two snapshots differ.
func Diff(want, got any) []string { return diff(nil, "", want, got) }

func diff(found []string, path string, want, got any) []string {
	if reflect.DeepEqual(want, got) {
		return found
	}
	wantList, isList := want.([]any)
	if gotList, ok := got.([]any); ok && isList && len(wantList) == len(gotList) {
		for i := range wantList {
			found = diff(found, fmt.Sprintf("%s[%d]", path, i), wantList[i], gotList[i])
		}
		return found
	}
	wantFields, hasFields := want.(map[string]any)
	if gotFields, ok := got.(map[string]any); ok && hasFields {
		all := maps.Clone(wantFields)
		maps.Copy(all, gotFields)
		for _, id := range slices.Sorted(maps.Keys(all)) {
			step := ""
			if name, _, _ := strings.Cut(id, " "); id != Entries {
				step = "." + name
			}
			w, wanted := wantFields[id]
			g, present := gotFields[id]
			if wanted != present && w == nil && g == nil {
				found = append(found, strings.TrimPrefix(path+step, ".")+": the field has been added or removed")
			}
			found = diff(found, path+step, w, g)
		}
		return found
	}
	return append(found, fmt.Sprintf("%s: got %s, want %s", cmp.Or(strings.TrimPrefix(path, "."), "the record"), brief(got), brief(want)))
}

func brief(snap any) string {
	switch snap := snap.(type) {
	case nil:
		return "nothing"
	case string:
		return fmt.Sprintf("%.80q", snap)
	case []any:
		return fmt.Sprintf("%d elements", len(snap))
	}
	return "a struct or a map"
}
