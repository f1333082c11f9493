package values

import (
	"fmt"
	"reflect"
	"unsafe"
)

// Footprint estimates the bytes of memory that the data of *v takes up. It
// returns an error that names the field if the value refers back to itself.
func Footprint[T any](v *T) (bytes int, err error) {
	Model{}.Walk(reflect.ValueOf(v), func(c *Cursor) bool {
		// A cycle makes the walk endlessly deep, so it is enough to look for one at some depths.
		if depth := len(c.stack); err == nil && depth >= 64 && depth&(depth-1) == 0 {
			err = findCycle(c.stack)
		}
		bytes += referredSize(c.Value)
		return err == nil
	})
	return bytes, err
}

// referredSize returns the size of what v directly refers to.
func referredSize(v reflect.Value) int {
	switch t := v.Type(); {
	case IsNil(v):
	case t.Kind() == reflect.String:
		return v.Len()
	case t.Kind() == reflect.Interface, t.Kind() == reflect.Pointer:
		return int(v.Elem().Type().Size())
	case t.Kind() == reflect.Slice:
		return v.Len() * int(t.Elem().Size())
	case t.Kind() == reflect.Map:
		return v.Len() * int(t.Key().Size()+t.Elem().Size())
	}
	return 0
}

// findCycle returns an error if a pointer, slice or map on the stack is inside itself.
func findCycle(stack []frame) error {
	type reference struct {
		to     unsafe.Pointer
		length int
		typ    reflect.Type
	}
	open := map[reference]bool{}
	for i, f := range stack {
		v := f.value
		if !CanBeNil(v.Kind()) || v.Kind() == reflect.Interface {
			continue
		}
		ref := reference{to: v.UnsafePointer(), typ: v.Type()}
		if v.Kind() == reflect.Slice {
			ref.length = v.Len()
		}
		if open[ref] {
			return fmt.Errorf("the value is cyclic: %s leads back to a value that holds it", pathOf(stack[:i+1]))
		}
		open[ref] = true
	}
	return nil
}
