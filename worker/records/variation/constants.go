package variation

import (
	"reflect"
	"strconv"
)

// Constants returns an addressable record for each declared value of each named type, as far as works
// takes it. declared holds those as text, by the type's import path and name.
func (s *Set) Constants(declared map[string][]string, works func(record reflect.Value) bool) (records []reflect.Value) {
	type use struct {
		reflect.Type
		isKey bool
	}
	covered := map[use]bool{}
	for _, site := range s.Leaves {
		if _, hidden := site.HiddenBy([]string{"json"}); hidden || covered[use{site.Type, site.IsKey}] {
			continue
		}
		covered[use{site.Type, site.IsKey}] = true
		for _, text := range declared[site.Type.PkgPath()+"."+site.Type.Name()] {
			for host := range s.Hosts(site) {
				if record := host.With(constant(site.Type, text)).Elem(); works(record) {
					records = append(records, record)
					break
				}
			}
		}
	}
	return records
}

// constant parses one that the compiler has found to fit its type.
func constant(t reflect.Type, text string) reflect.Value {
	v := reflect.New(t).Elem()
	switch {
	case v.CanInt():
		n, _ := strconv.ParseInt(text, 10, 64)
		v.SetInt(n)
	case v.CanUint():
		n, _ := strconv.ParseUint(text, 10, 64)
		v.SetUint(n)
	case v.Kind() == reflect.String:
		v.SetString(text)
	}
	return v
}
