package differ

import (
	"maps"
	"reflect"
	"slices"
)

// A Leaf is a place at which two trees differ.
type Leaf struct {
	// Steps leads to it. Each is a string for a key, or an int for an index.
	Steps     []any
	Want, Got any
	IsInOne   bool // only one of the trees has its key
}

// Trees compares two values of the types that encoding/json gives an any. Those have no Go type to take
// paths from, as a [Comparer] does, so their keys and indexes are the path.
func Trees(want, got any) []Leaf { return appendLeaves(nil, Leaf{Want: want, Got: got}) }

func appendLeaves(found []Leaf, at Leaf) []Leaf {
	if !at.IsInOne && reflect.DeepEqual(at.Want, at.Got) {
		return found
	}
	wantList, isList := at.Want.([]any)
	if gotList, ok := at.Got.([]any); ok && isList && len(wantList) == len(gotList) {
		for i := range wantList {
			found = appendLeaves(found, Leaf{append(slices.Clip(at.Steps), i), wantList[i], gotList[i], false})
		}
		return found
	}
	wantObject, isObject := at.Want.(map[string]any)
	gotObject, bothAre := at.Got.(map[string]any)
	if !isObject || !bothAre {
		return append(found, at)
	}
	all := maps.Clone(wantObject)
	maps.Copy(all, gotObject)
	for _, key := range slices.Sorted(maps.Keys(all)) {
		want, wanted := wantObject[key]
		got, present := gotObject[key]
		found = appendLeaves(found, Leaf{append(slices.Clip(at.Steps), key), want, got, wanted != present})
	}
	return found
}
