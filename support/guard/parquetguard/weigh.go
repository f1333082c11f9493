package parquetguard

import (
	"slices"

	"serbench/support/guard/memory"
)

// Weigh is the [memory.Weigher] for a file that has passed [Check].
func Weigh(data []byte, in *memory.Place, b *memory.Budget) error {
	c, footer := open(data)
	b.Spend(int(footer.Get(fileRows).N), in.RecordSize())
	for _, group := range footer.Get(fileRowGroups).Items {
		charged := map[string]int{} // by path: the columns of one struct share its elements
		for _, chunk := range group.Get(groupColumns).Items {
			metadata := chunk.Get(chunkMetadata)
			values := int(metadata.Get(columnValues).N)
			b.Spend(values, memory.PerValue)
			place, path := in.Elem(), ""
			for _, name := range metadata.Get(columnPath).Items {
				// These levels are the format's own, inside a list or a map.
				if path != "" && !place.Has(name.Text) && slices.Contains([]string{"list", "element", "item", "key_value", "key", "value"}, name.Text) {
					continue
				}
				if !place.Has(name.Text) {
					break // the column is not read
				}
				path += "." + name.Text
				more := max(0, values-charged[path])
				charged[path] += more
				for place = b.Fields(place, name.Text, more); place.IsCollection(); {
					place = b.Elements(place, more)
				}
			}
		}
	}
	return c.err
}
