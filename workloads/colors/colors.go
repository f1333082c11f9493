// Package colors is a workload of one small message, the size of an RPC's.
package colors

// ColorGroup is one record.
type ColorGroup struct {
	ID     int32    `json:"id" msgpack:"id" msg:"id" bson:"id" parquet:"id"`
	Name   string   `json:"name" msgpack:"name" msg:"name" bson:"name" parquet:"name"`
	Colors []string `json:"colors" msgpack:"colors" msg:"colors" bson:"colors" parquet:"colors"`
}

// Generate returns count records, which are all alike.
func Generate(count int) []ColorGroup {
	groups := make([]ColorGroup, count)
	for i := range groups {
		groups[i] = ColorGroup{ID: 1, Name: "Reds", Colors: []string{"Crimson", "Red", "Ruby", "Maroon"}}
	}
	return groups
}
