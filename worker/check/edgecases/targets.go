package edgecases

import (
	"reflect"
	"slices"
)

// reusedTargets is how many ordinary records are read on top of another.
const reusedTargets = 8

// filledTargets returns the cases whose target is not zero. Callers decode on top of defaults, or reuse one
// value in a loop, and libraries differ in what they then keep, merge or clear.
func (m maker) filledTargets(others, controls []*Case) (cases []*Case) {
	ordinary := map[*Case][]byte{}
	bytesOf := func(control *Case) []byte {
		if _, known := ordinary[control]; !known {
			ordinary[control], _ = m.Write(control.Value) // with no bytes, there is no case
		}
		return ordinary[control]
	}
	add := func(name string, fresh *Case, onto []byte) {
		if len(onto) > 0 {
			cases = append(cases, &Case{Name: name, Path: fresh.Path, Control: fresh, Data: fresh.Data, Onto: onto})
		}
	}
	for _, c := range others {
		if c.Name == AbsentKey || c.Name == "null" {
			add(c.Name+" and a target that is already filled", c, bytesOf(c.Control))
		}
	}
	for i := range min(reusedTargets, len(controls)-1) {
		if data := bytesOf(controls[i]); len(data) > 0 {
			fresh := &Case{Data: data}
			add("a target that is reused", fresh, data)
			add("a target that is reused", fresh, bytesOf(controls[i+1]))
		}
	}
	return cases
}

// nilOneofs returns, for each oneof of a message that some record sets, a record whose oneof holds a nil
// pointer to the wrapper. Only Go's reflection can make that.
func (m maker) nilOneofs(controls []*Case) (cases []*Case) {
	if !m.Model.IsMessage(m.Type) {
		return nil
	}
	for f := range m.Type.Fields() {
		i := slices.IndexFunc(controls, func(c *Case) bool {
			return f.IsExported() && f.Tag.Get("protobuf_oneof") != "" && !c.Value.Elem().FieldByIndex(f.Index).IsNil()
		})
		if i >= 0 {
			record := m.Model.ShallowCopy(controls[i].Value.Elem())
			oneof := record.FieldByIndex(f.Index)
			oneof.Set(reflect.Zero(oneof.Elem().Type()))
			cases = append(cases, &Case{Name: "a oneof that holds a nil pointer", Path: f.Tag.Get("protobuf_oneof"), Control: controls[i], Value: record.Addr()})
		}
	}
	return cases
}
