package export

import (
	"cmp"
	"fmt"

	"serbench"
	"serbench/internal/catalog"
	"serbench/internal/schema"
)

// weigher spells the memory.Weigher of a root's bytes.
func weigher(e catalog.Entry, root string) string {
	if e.Format.Weigher == "" || e.Adapter.ByDescriptor {
		return privateNames()["Weigh"+root]
	}
	return formatWeigher(e.Format)
}

func formatWeigher(f catalog.Format) string {
	return schema.Qualify(serbench.SupportPath("guard/"+f.Weigher), "Weigh")
}

// fileWeigher does so for a file, or returns "" if the adapter weighs each block as it reads it.
func fileWeigher(e catalog.Entry) string {
	switch {
	case e.BlockCompressions != nil:
		return ""
	case e.Format.Weigher != "":
		return formatWeigher(e.Format)
	}
	return fmt.Sprintf(`func(data []byte, in *memory.Place, b *memory.Budget) error {
		_, err := frame.Read(frame.%s(), bytes.NewReader(data), nil, func(data []byte, _ *struct{}) error {
			b.Elements(in, 1)
			return cmp.Or(b.Err(), %s(data, scale.Record, b))
		})
		return err
	}`, cmp.Or(e.Format.Frame, e.Format.OwnFrame), privateNames()["Weigh"])
}
