package emit

import (
	"cmp"
	"fmt"
	"strings"

	"serbench"
	"serbench/internal/schema"
)

// An Expr is an addressable Go expression in generated code.
type Expr string

// Deref returns *e.
func (e Expr) Deref() Expr {
	if value, ok := strings.CutPrefix(string(e), "&"); ok {
		return Expr(value)
	}
	return "*" + e
}

// Addr returns &e.
func (e Expr) Addr() Expr {
	if pointer, ok := strings.CutPrefix(string(e), "*"); ok {
		return Expr(pointer)
	}
	return "&" + e
}

// Index returns e[index].
func (e Expr) Index(index string) Expr { return e.operand() + "[" + Expr(index) + "]" }

// Dot returns e.name.
func (e Expr) Dot(name string) Expr {
	if !strings.HasPrefix(string(e), "**") {
		e = Expr(strings.TrimPrefix(string(e), "*"))
	}
	return e.operand() + "." + Expr(name)
}

func (e Expr) operand() Expr {
	if strings.HasPrefix(string(e), "*") {
		return "(" + e + ")"
	}
	return e
}

// Convert returns e, which has the type from, as a value of the type to.
func (e Expr) Convert(from, to string) Expr {
	switch {
	case from == to:
		return e
	case strings.HasPrefix(to, "*"):
		return "(" + Expr(to) + ")(" + e + ")"
	}
	return Expr(to) + "(" + e + ")"
}

// Pointer returns a pointer to e, which has the type t, fit to be passed to a
// function that was written for [Plain](t).
func (e Expr) Pointer(t *schema.Type) Expr {
	return e.Addr().Convert("*"+t.Go, "*"+Plain(t).Go)
}

// Plain returns time.Time or any for a type defined from one of them, so that
// one function serves all such types. It returns other types as they are.
func Plain(t *schema.Type) *schema.Type {
	if t.Kind == schema.Time || t.Kind == schema.Any {
		return schema.Basic(t.Kind, 0)
	}
	return t
}

// MarshalOpaque returns the call that gives an opaque value's bytes and an error.
func (e Expr) MarshalOpaque(t *schema.Type) Expr {
	if t.Is == schema.Interface {
		return nilOnly("Marshal", t, e)
	}
	return e.Dot(t.Methods.Best().Marshal) + "()"
}

// UnmarshalOpaque returns the call that sets an opaque value and gives an error.
func (e Expr) UnmarshalOpaque(t *schema.Type, data Expr) Expr {
	if t.Is == schema.Interface {
		return nilOnly("Unmarshal", t, data+", "+e.Addr())
	}
	return e.Dot(t.Methods.Best().Unmarshal) + "(" + data + ")"
}

// nilOnly returns a call of a function in package nilonly, for an interface with methods.
func nilOnly(function string, t *schema.Type, args Expr) Expr {
	return Expr(fmt.Sprintf("%s(%s, %q)", schema.Qualify(serbench.SupportPath("generated/nilonly"), function), args, cmp.Or(t.Where, t.String())))
}
