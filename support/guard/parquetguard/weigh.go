package parquetguard

import (
	"slices"

	"serbench/support/guard/memory"
)

// Weigh is the [memory.Weigher] for a file that has passed [Check].
func Weigh(data []byte, in *memory.Place, b *memory.Budget) error {
	c, footer := open(data)
	b.Spend(int(footer.get(fileRows).n), in.RecordSize())
	for _, group := range footer.get(fileRowGroups).items {
		charged := map[string]int{} // by path: the columns of one struct share its elements
		for _, chunk := range group.get(groupColumns).items {
			metadata := chunk.get(chunkMetadata)
			values := int(metadata.get(columnValues).n)
			b.Spend(values, memory.PerValue)
			place, path := in.Elem(), ""
			for _, name := range metadata.get(columnPath).items {
				// These levels are the format's own, inside a list or a map.
				if path != "" && !place.Has(name.text) && slices.Contains([]string{"list", "element", "item", "key_value", "key", "value"}, name.text) {
					continue
				}
				if !place.Has(name.text) {
					break // the column is not read
				}
				path += "." + name.text
				more := max(0, values-charged[path])
				charged[path] += more
				for place = b.Fields(place, name.text, more); place.IsCollection(); {
					place = b.Elements(place, more)
				}
			}
		}
	}
	return c.err
}
