package export

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"serbench"
	"serbench/internal/catalog"
	"serbench/internal/emit"
	"serbench/internal/schema"
	"serbench/worker/unit"
)

var (
	//go:embed api.go.txt
	apiTemplate string
	//go:embed codec_test.go.txt
	testTemplate string
)

// privateNames gives the names that an adapter's functions take in an export, where the
// only way to them is through the checks of api.go.txt.
func privateNames() map[string]string {
	names := map[string]string{"Reuse": "newEncoder", "ReuseBatch": "newBatchEncoder"}
	for _, name := range []string{"Marshal", "Unmarshal", "Check", "Write", "Read"} {
		names[name], names[name+"Batch"] = "raw"+name, "raw"+name+"Batch"
	}
	names["Column"] = "rawColumn"
	return names
}

// An api fills in the templates. Its strings are Go expressions, and "" stands for none.
type api struct {
	Roots []rootAPI // a record and a batch, except in a columnar format

	Shape          string // what Marshal insists on
	ShapeArguments string
	Compressor     string
	Dictionary     string // the file to embed
	// FinishFile is given all the bytes of a file before they are written.
	FinishFile string

	FileName       string // of the format, in words
	Frame          string
	FrameEncoder   string
	FileGuard      string
	PacksFile      bool             // with the Compressor
	OwnCompression unit.Compression // which the adapter's Write is given
	ReturnsData    bool

	Generations    int
	GenerationFile string
	Snapshot       string // the function that takes one
}

type rootAPI struct {
	api
	Name, Type                        string
	Encode, NewEncoder, Decode, Guard string
	CopiesInput                       bool
}

// EncodingWith returns the root with another encoder.
func (r rootAPI) EncodingWith(encode string) rootAPI {
	r.Encode = encode
	return r
}

// newAPI returns what the templates need to know. shape is "" until the package has been tried.
func (d *draft) newAPI(shape string, generations int) api {
	e := d.Entry
	a := api{
		ShapeArguments: strconv.Quote(shape),
		FileName:       e.Format.Name,
		Frame:          e.Format.Frame,
		Generations:    generations,
		GenerationFile: generationFile,
	}
	if a.Snapshot = "snapshot.Take"; d.input.Type.Message != nil {
		a.Snapshot = schema.Qualify(serbench.WorkerPath("snapshot/protosnap"), "Take")
	}
	for _, tag := range e.Traits().ShapeTags() {
		a.ShapeArguments += ", " + strconv.Quote(tag)
	}
	// A library that goes by reflection and json tags neither drops a new field nor exposes one.
	// Nor does one that goes by a descriptor.
	if (e.Generated() || !e.ReadsJSONTags()) && !e.Adapter.ByDescriptor {
		a.Shape = shape
	}
	if z, ok := e.Compressor(d.Compression); ok {
		a.Compressor = z.Constructor()
		if d.Compression == unit.Dictionary {
			a.Compressor, a.Dictionary = z.ConstructorWith("dictionary"), dictionaryFile
		}
	}
	switch own := e.OwnCompressions(unit.File); {
	case own == nil && a.Compressor != "":
		a.PacksFile, a.FinishFile = true, "compressors.PackStream"
	case slices.Contains(own, d.Compression):
		a.OwnCompression = d.Compression
	case own != nil:
		a.OwnCompression = unit.None // the format has no such compressor
	}
	if a.PacksFile || a.OwnCompression == d.Compression && d.row().Compressed() {
		a.FileName = fmt.Sprintf("%s-compressed %s", d.Compression, a.FileName)
	}
	if a.Frame == "" {
		a.FileGuard = guardOf(e, "")
	}
	if e.IsTable() {
		a.FinishFile = schema.Qualify(e.GuardPackage(), "Pad")
		return a
	}

	record, batch := d.rootAPI(a, "", "Record"), d.rootAPI(a, "Batch", "[]Record")
	a.Roots, a.FrameEncoder = []rootAPI{record, batch}, record.Encode
	if d.hasReuse {
		a.FrameEncoder = d.function("Reuse", "", "Record") + "()"
	}
	return a
}

func (d *draft) rootAPI(a api, name, typ string) rootAPI {
	a.ReturnsData = true
	r := rootAPI{
		api: a, Name: name, Type: typ,
		Encode:      d.function("Marshal", name, typ),
		Decode:      d.function("Unmarshal", name, typ),
		Guard:       guardOf(d.Entry, name),
		CopiesInput: d.InputCopied,
	}
	if d.Entry.Codec.Variant == unit.Reuse {
		r.NewEncoder = d.function("Reuse", name, typ)
	}
	return r
}

// function spells one of the adapter's functions for a root.
func (d *draft) function(name, root, typ string) string {
	if d.Entry.Generated() {
		return privateNames()[name+root]
	}
	return privateNames()[name] + "[" + typ + "]"
}

func guardOf(e catalog.Entry, root string) string {
	switch e.Guard {
	case "":
		return ""
	case catalog.OwnGuard:
		return privateNames()["Check"+root]
	}
	return schema.Qualify(e.GuardPackage(), "Check")
}

// source returns one of the templates as a file of the package with the given import path.
func (a api) source(importPath, text string) ([]byte, error) {
	var body strings.Builder
	if err := template.Must(template.New("").Parse(text)).Execute(&body, a); err != nil {
		return nil, err
	}
	f := emit.NewFile(importPath, "bufio", "bytes", "embed", "encoding/json", "fmt", "io", "os", "reflect", "slices", "testing",
		serbench.WorkerPath("compress/bounded"), serbench.WorkerPath("frame"), serbench.WorkerPath("guard"), serbench.WorkerPath("shape"), serbench.WorkerPath("snapshot"))
	f.P("%s", body.String())
	return f.Source()
}
