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
	"serbench/internal/emit/proto"
	"serbench/internal/schema"
	"serbench/support/guard/memory"
	"serbench/worker/bench"
	"serbench/worker/protocol"
	"serbench/worker/unit"
	"serbench/worker/wireformat"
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
	for _, name := range []string{"Marshal", "Unmarshal", "Check", "Weigh", "Write", "Read"} {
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
	Marshalers     string // what it insists on if there is no Shape
	Compressor     string
	Dictionary     string // the file to embed
	Rules          string // of package readback
	Weighs         bool   // it limits the memory that decoding takes
	Recopies       bool   // see [memory.Scale.Recopying]
	Tags           string // as further arguments

	FileName       string // of the format, in words
	Frame          string
	FrameEncoder   string
	FileGuard      string
	FileWeigher    string
	Pad            string           // makes a table's file large enough for its reader's limits
	ReadArguments  string           // that the adapter's Read takes besides, as does its Write unless it is a table's
	ReadsEmpty     bool             // a file of no bytes has no records
	PacksFile      bool             // with the Compressor
	OwnCompression unit.Compression // which the adapter's Write is given
	ReturnsData    bool

	Signature string // a migrate.Signature
	From, To  string // the names of the formats, during a migration
	IsOld     bool   // the package is the old format's, inside another
	GRPC      bool

	Generations    int
	GenerationFile string
	Model          string // the values.Model of a record
}

type rootAPI struct {
	api
	Name, Type                        string
	Encode, NewEncoder, Decode, Guard string
	OwningEncode, Weigher             string
	OldEncode, OldDecode              string
	CopiesInput, Recycles             bool
}

// EncodingWith returns the root with another encoder.
func (r rootAPI) EncodingWith(encode string) rootAPI {
	r.Encode = encode
	return r
}

// Streams reports whether a file is written and read a record at a time.
func (a api) Streams() bool { return a.Frame != "" && a.FileWeigher == "" }

// newAPI returns what the templates need to know. proof is nil until the package has been tried.
func (d *draft) newAPI(proof *protocol.Proof, generations int) api {
	e, shape := d.Entry, ""
	if proof != nil {
		shape = proof.New.Shape
	}
	a := api{
		ShapeArguments: strconv.Quote(shape),
		FileName:       e.Format.Name,
		Frame:          e.Format.Frame,
		Generations:    generations,
		GenerationFile: generationFile,
		Signature:      d.signature.source(),
		IsOld:          d.isOld,
		GRPC:           d.servesGRPC(),
	}
	if d.old != nil {
		a.From, a.To = d.old.row().String(), d.row().String()
	}
	if a.Model = schema.Qualify(serbench.SupportPath("values"), "Model") + "{}"; d.input.Type.Message != nil {
		a.Model = schema.Qualify(serbench.SupportPath("values/protovalues"), "Model") + "()"
	}
	for _, tag := range e.Traits().ShapeTags() {
		a.Tags += ", " + strconv.Quote(tag)
	}
	a.ShapeArguments += a.Tags
	if proof != nil {
		a.Rules = rulesSource(proof.Rules)
	}
	// A library that goes by reflection and json tags neither drops a new field nor exposes one.
	// Nor does one that goes by a descriptor.
	if (e.Generated() || !e.ReadsJSONTags()) && !e.Adapter.ByDescriptor || d.old != nil && d.old.Entry.Generated() && !d.old.Entry.Adapter.ByDescriptor {
		a.Shape = shape
	} else if proof != nil && e.Format.Syntax != wireformat.JSON && !e.Adapter.ByDescriptor { // it doesn't call MarshalJSON, though
		a.Marshalers = fmt.Sprintf("%#v", proof.Marshalers)
	}
	if z, ok := e.Compressor(d.Compression); ok {
		a.Compressor = z.Constructor()
		if d.Compression.HasDictionary() {
			a.Compressor, a.Dictionary = z.ConstructorWith("dictionary"), dictionaryFile(d.Compression)
		}
		if d.Compression.HasDictionary() && proof == nil {
			a.Compressor = fmt.Sprintf("func() %s { return %s() }", schema.Qualify(serbench.SupportPath("compress"), "Compressor"), z.ConstructorWith("Dictionary"))
		}
	}
	switch own := e.OwnCompressions(bench.File); {
	case own == nil && a.Compressor != "":
		a.PacksFile, a.ReadsEmpty = true, d.readsEmpty
	case slices.Contains(own, d.Compression):
		a.OwnCompression = d.Compression
	case own != nil:
		a.OwnCompression = unit.None // the format has no such compressor
	}
	if a.PacksFile || a.OwnCompression == d.Compression && d.row().Compressed() {
		a.FileName = fmt.Sprintf("%s-compressed %s", d.Compression, a.FileName)
	}
	if a.Frame == "" {
		a.FileGuard = guardOf(e, "", "Record")
	}
	// Without a compressor or such copying, only a type with a very large value in it can go past its budget.
	a.Recopies = e.CopiesPackedLists && proto.HasPackedList(d.input.Type)
	weighsValues := a.Compressor != "" || a.Recopies || proof != nil && proof.Heaviest > memory.PerByte
	if d.isOld { // whose values were read with no such limit until now
		a.Roots = []rootAPI{d.rootAPI(a, "", "Record")}
		if d.hasBatches() {
			a.Roots = append(a.Roots, d.rootAPI(a, "Batch", "[]Record"))
		}
		return a
	}
	if weighsValues || e.IsTable() {
		a.FileWeigher = fileWeigher(e)
	}
	a.Weighs = weighsValues || e.IsTable() || e.BlockCompressions != nil
	if e.BlockCompressions != nil {
		a.ReadArguments = ", scale.File, MemoryAllowance"
	}
	if e.IsTable() {
		a.Pad, a.ReadArguments = schema.Qualify(e.GuardPackage(), "Pad"), d.earlierColumns(proof)
		return a
	}

	record, batch := d.rootAPI(a, "", "Record"), d.rootAPI(a, "Batch", "[]Record")
	if weighsValues {
		record.Weigher, batch.Weigher = weigher(e, ""), weigher(e, "Batch")
	}
	a.Roots, a.FrameEncoder = []rootAPI{record, batch}, record.Encode
	if d.hasReuse {
		a.FrameEncoder = d.function("Reuse", "", "Record") + "()"
	}
	return a
}

// earlierColumns spells, as further arguments, the columns of the files that earlier exports wrote.
func (d *draft) earlierColumns(proof *protocol.Proof) (arguments string) {
	columns := d.Entry.Format.Columns
	if columns == nil {
		return ""
	}
	var seen []string
	if proof != nil {
		seen = append(seen, columns(proof.New.Streams[0].Data))
	}
	for _, g := range d.earlier {
		for _, file := range g.Streams {
			if names := columns(file.Data); !slices.Contains(seen, names) {
				seen, arguments = append(seen, names), arguments+", "+strconv.Quote(names)
			}
		}
	}
	return arguments
}

func (d *draft) rootAPI(a api, name, typ string) rootAPI {
	a.ReturnsData = true
	r := rootAPI{
		api: a, Name: name, Type: typ,
		Encode:      d.function("Marshal", name, typ),
		Decode:      d.function("Unmarshal", name, typ),
		Guard:       guardOf(d.Entry, name, typ),
		CopiesInput: d.InputCopied,
		Recycles:    d.Entry.Adapter.Recycles && name == "" && !d.isOld,
	}
	if d.old != nil && (name == "" || d.old.hasBatches()) {
		r.OldEncode, r.OldDecode = schema.Qualify(d.old.path, "Marshal"+name), schema.Qualify(d.old.path, "Unmarshal"+name)
	}
	if r.OwningEncode = r.Encode; d.Entry.Codec.Variant == unit.Reuse && !d.isOld {
		r.NewEncoder = d.function("Reuse", name, typ)
	}
	return r
}

// function spells one of the adapter's functions for a root.
func (d *draft) function(name, root, typ string) string {
	if d.Entry.Adapter.Kind != catalog.Generic {
		return privateNames()[name+root]
	}
	return privateNames()[name] + "[" + typ + "]"
}

func guardOf(e catalog.Entry, root, typ string) string {
	switch e.Guard {
	case "":
		return ""
	case catalog.OwnGuard:
		return privateNames()["Check"+root]
	}
	return e.GuardFor(typ)
}

// source returns one of the templates as a file of the package with the given import path.
func (a api) source(importPath, text string) ([]byte, error) {
	var body strings.Builder
	if err := template.Must(template.New("").Parse(text)).Execute(&body, a); err != nil {
		return nil, err
	}
	f := emit.NewFile(importPath, "bytes", "cmp", "embed", "encoding/json", "errors", "fmt", "io", "os", "reflect", "slices", "strings", "testing",
		serbench.SupportPath("compress/bounded"), serbench.SupportPath("frame"), serbench.SupportPath("guard"), serbench.SupportPath("guard/memory"),
		serbench.SupportPath("grpccodec"), serbench.SupportPath("migrate"), serbench.SupportPath("readback"), serbench.SupportPath("typehash"), serbench.SupportPath("values/snapshot"))
	f.P("%s", body.String())
	return f.Source()
}
