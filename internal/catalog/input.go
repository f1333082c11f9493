package catalog

import (
	"cmp"
	"fmt"
	"slices"

	"serbench/internal/emit/oneofs"
	"serbench/internal/emit/proto"
	"serbench/internal/schema"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// This file holds the rows that depend on the input: those that only some types have, those
// that take a protobuf message as it is, and the user's own.

// Special returns the rows that only some types have. Each runs unasked on those.
func Special() []Entry {
	json := protobuf(proto.JSON(), Entry{
		Codec: plain("protojson"), Label: "ProtoJSON", Module: "google.golang.org/protobuf", Runs: OnRequest,
		VariesByBuild: true,
		Caveat:        "protojson varies its white space from one build to the next, on purpose, so its size does too.",
		Only: func(t *schema.Type) string {
			if t.Message == nil {
				return "it is for protobuf messages, and " + t.String() + " is none"
			}
			return ""
		},
	})
	json.Format = formatJSON

	binary := own(schema.Codec{Name: "binary", Source: "the type's MarshalBinary", Module: "none"})
	binary.Runs, binary.Only = OnRequest, refuseWithoutBinaryMethods
	binary.Adopt = "call the type's MarshalBinary and UnmarshalBinary"
	return rowsOf([]Entry{json, binary})
}

func refuseWithoutBinaryMethods(t *schema.Type) string {
	if !t.Methods.Has(schema.BinaryMethods) {
		return t.String() + " has no MarshalBinary and UnmarshalBinary"
	}
	return ""
}

// own returns the entry of a user's codec. What its format is, only [Entry.Identified] says.
func own(c schema.Codec) Entry {
	return Entry{
		Codec: plain(c.Name), Label: c.Name, Module: c.Source,
		Format:  Format{Name: c.Name + "'s own", Unknown: true, Frame: "Varint"},
		Adapter: Adapter{Kind: Own, Functions: c, NoReuse: true, Prefixed: true},
		Adopt:   "call the Marshal and Unmarshal of " + c.Source,
	}
}

// ForInput returns entries as they are for records of type t, followed by the user's codecs.
// Before the input is loaded, t is nil and the codecs have only their names.
func ForInput(entries []Entry, t *schema.Type, codecs []schema.Codec) []Entry {
	all := slices.Clone(entries)
	for i := 0; i < len(all) && t != nil; i++ {
		all[i] = all[i].forType(t)
	}
	for _, c := range codecs {
		all = append(all, own(c))
	}
	return all
}

func (e Entry) forType(t *schema.Type) Entry {
	if e.Only != nil {
		if e.Only(t) != "" {
			return e.refusing(e.Only(t))
		}
		if e.Codec == e.Codec.Plain() {
			e.Runs = Always
		}
	}
	switch {
	case e.Adapter.Kind == Own: // which in the catalog only binary is
		e.Adapter.Functions.Spell = binaryMethods(t)
	case t.Message == nil:
	case e.flavor != nil:
		e = e.forMessage(t.Message)
	case e.Generated() && oneofs.Has(t):
		e.ViaMirror = true
	}
	if e.Adopt == "" && t.Message != nil && t.Message.HasNoCode {
		e.Adopt = "generate the message's Go code, and give that type to serbench export"
	}
	return e
}

// refusing returns a row that runs only if it is named, and then says why it can't.
func (e Entry) refusing(why string) Entry {
	e.Runs, e.Caveat = OnRequest, ""
	e.RefuseRoot = func(*schema.Type) string { return why }
	return e
}

func binaryMethods(record *schema.Type) func(t *schema.Type) (marshal, unmarshal string, ok bool) {
	return func(t *schema.Type) (marshal, unmarshal string, ok bool) {
		return fmt.Sprintf("(*%s).MarshalBinary", t.Go),
			fmt.Sprintf("func(data []byte, v *%s) error { return v.UnmarshalBinary(data) }", t.Go), t.Go == record.Go
	}
}

func (e Entry) forMessage(m *schema.Message) Entry {
	e.Adapter.Emit, e.Adapter.Needs = e.flavor.EmitMessage, e.flavor.MessageNeeds(m)
	e.Adapter.ByDescriptor, e.Adapter.Prefixed, e.Adapter.Native = true, true, false
	record := func(rule Rule) Rule {
		return func(t *schema.Type) string {
			if t.Message == nil {
				return "" // a batch
			}
			return rule(t)
		}
	}
	switch e.Codec.Library {
	case "gogoproto":
		return e.refusing("it works only on the types that its own generator makes")
	case "vtproto":
		if e.RefuseRoot = record(proto.RefuseVT); e.Guarded {
			e.RefuseRoot = record(func(t *schema.Type) string { return cmp.Or(proto.RefuseVT(t), proto.RefuseGroups(t)) })
		}
		features := "marshal+unmarshal+size"
		if e.Adapter.Recycles = e.Codec.Variant == unit.Reuse && proto.HasPool(m); e.Adapter.Recycles {
			features += "+pool and " + proto.PoolOption(m)
		}
		if !proto.HasVT(m) {
			e.Adopt = "run protoc-gen-go-vtproto beside protoc-gen-go (in a fork, if a dependency owns the message), with features=" + features + "; serbench export then writes the guard"
		}
	}
	return e
}

// Identified returns a user's codec as it was found to be, among the entries that ran with it.
func (e Entry) Identified(found protocol.Identity, others []Entry) Entry {
	e.Adapter.Prefixed = !found.TakesSlice
	like, known := Find(others, found.Like)
	if found.Syntax != "" {
		all := libraries()
		like, known = all[slices.IndexFunc(all, func(o Entry) bool { return o.Format.Syntax == found.Syntax })], true
	}
	if known {
		e.Format, e.Tags = like.Format, like.Tags
		e.Format.Frame, e.Format.Extension, e.Format.As = "Varint", "", ""
	}
	return e
}
