package protorecords_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/typepb"

	"serbench/support/guard/messageguard"
	"serbench/support/values"
	"serbench/support/values/differ"
	"serbench/support/values/protovalues"
	"serbench/support/values/snapshot"
	"serbench/worker/check/evolution"
	"serbench/worker/protocol"
	"serbench/worker/records/fake/protofake"
	"serbench/worker/records/protorecords"
)

func fakes[T any](t *testing.T) []T {
	t.Helper()
	loaded, err := protorecords.Source[T](protofake.Source[T]).Load(protocol.Input{Count: 30, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return loaded.Records
}

func changes[T any](was, got *T) (found []string) {
	c := differ.Comparer{Model: protovalues.Model()}
	differ.Compare(&c, was, got)
	for _, change := range c.Changes() {
		found = append(found, change.Path+" "+change.Kind)
	}
	return found
}

func agreesWithProtobuf[T any](t *testing.T) {
	all := fakes[T](t)
	of := func(v *T) proto.Message { return any(v).(proto.Message) }
	check := messageguard.For(of(&all[0]).ProtoReflect().Descriptor())
	for i := range all {
		record, other := &all[i], &all[(i+1)%len(all)]
		data, err := proto.Marshal(of(record))
		if _, jsonErr := protojson.Marshal(of(record)); err != nil || jsonErr != nil || check(data) != nil {
			t.Fatalf("%v is not valid: %v, %v, %v", record, err, jsonErr, check(data))
		}
		if found := changes(record, other); (found == nil) != proto.Equal(of(record), of(other)) {
			t.Errorf("%v and %v differ in %q", record, other, found)
		}

		text, _ := json.Marshal(snapshot.Take(protovalues.Model(), reflect.ValueOf(record).Elem()))
		var snap any
		if err := json.Unmarshal(text, &snap); err != nil {
			t.Fatal(err)
		}
		onto := values.Clone(other)
		if misfits := evolution.Restore(protovalues.Model(), reflect.ValueOf(onto).Elem(), snap); misfits != nil || !proto.Equal(of(record), of(onto)) {
			t.Errorf("restored with %v, and %q differ", misfits, changes(record, onto))
		}
	}
}

func TestFakesComparisonsAndSnapshotsAgreeWithProtobuf(t *testing.T) {
	t.Run("proto2", agreesWithProtobuf[descriptorpb.FileDescriptorProto])
	t.Run("maps and oneofs", agreesWithProtobuf[structpb.Struct])
	t.Run("any", agreesWithProtobuf[typepb.Type])
}

func TestDifferencesHavePaths(t *testing.T) {
	type field = descriptorpb.FieldDescriptorProto
	was := &descriptorpb.DescriptorProto{NestedType: []*descriptorpb.DescriptorProto{{Field: []*field{{Name: new("a"), Number: new(int32(0))}}}}}
	was.ProtoReflect().SetUnknown([]byte{0xf8, 0x01, 0x05})
	got := &descriptorpb.DescriptorProto{NestedType: []*descriptorpb.DescriptorProto{{Field: []*field{{Name: new("b")}}}}, ReservedName: []string{}}
	want := []string{"(unknown fields) dropped", "field[].name value", "field[].number dropped"}
	if found := changes(was, got); !slices.Equal(found, want) {
		t.Errorf("got %q", found)
	}
}

func TestAWalkNamesFieldsAsTheProtoFileDoes(t *testing.T) {
	record := structpb.NewListValue(&structpb.ListValue{Values: []*structpb.Value{structpb.NewStringValue("text")}})
	var found []string
	protovalues.Model().Walk(reflect.ValueOf(record), func(c *values.Cursor) bool {
		if c.Value.Kind() == reflect.String {
			found = append(found, c.Path())
		}
		return true
	})
	if want := []string{"list_value.values[].string_value"}; !slices.Equal(found, want) {
		t.Errorf("got %q", found)
	}
}

func TestTheGuardStopsEndlessNesting(t *testing.T) {
	v := structpb.NewNullValue()
	for range 1500 {
		v = structpb.NewListValue(&structpb.ListValue{Values: []*structpb.Value{v}})
	}
	data, err := proto.Marshal(v)
	if err != nil || messageguard.For(v.ProtoReflect().Descriptor())(data) == nil {
		t.Errorf("3,000 levels pass: %v", err)
	}
}
