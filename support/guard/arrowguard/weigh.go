package arrowguard

import (
	"strings"

	"serbench/support/guard/memory"
)

// Weigh is the [memory.Weigher] for a file that has passed [Check].
func Weigh(data []byte, in *memory.Place, b *memory.Budget) error {
	return scan(data, func(c *checker, schema, batch table, size int) {
		c.unread += len(data) // the schema is read again for each batch
		b.Spend(size, 3)
		b.Spend(batch.long(0), 2*in.RecordSize())
		w := weigher{c, b, c.vector(batch, 1, pair)}
		for _, field := range c.tables(schema, 1) {
			w.member(in.Elem(), field)
		}
	})
}

// A weigher goes through a batch's arrays, which are in the order of the schema, each before its children.
type weigher struct {
	*checker
	budget *memory.Budget
	nodes  []byte
}

func (w *weigher) length() int { return uint64At(w.nodes, 0) }

func (w *weigher) member(of *memory.Place, field table) {
	w.array(w.budget.Fields(of, string(w.vector(field, 0, 1)), w.length()), field)
}

func (w *weigher) array(place *memory.Place, field table) {
	w.nodes = w.nodes[pair:]
	for _, child := range w.tables(field, 5) {
		switch field.kind() {
		case typeStruct:
			w.member(place, child)
		case typeUnion:
			w.array(place, child)
		default:
			w.array(w.budget.Elements(place, w.length()), child)
		}
	}
}

// Columns returns the names in a file's schema, at every depth, or "" if the file is damaged.
func Columns(file []byte) string {
	var names []string
	var add func(c *checker, fields []table)
	add = func(c *checker, fields []table) {
		for _, f := range fields {
			names = append(names, string(c.vector(f, 0, 1)))
			add(c, c.tables(f, 5))
		}
	}
	err := scan(file, func(c *checker, schema, _ table, _ int) {
		if c.unread += len(file); names == nil {
			add(c, c.tables(schema, 1))
		}
	})
	if err != nil {
		return ""
	}
	return strings.Join(names, ",")
}
