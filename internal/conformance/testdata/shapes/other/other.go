// Package other has types that clash with, or are hidden from, package shapes.
package other

import "example.com/shapes/other/internal/deep"

// Item has the name of a type in package shapes.
type Item struct{ Weight float64 }

// Path holds a type that only this package can import.
type Path struct{ Points []deep.Point }

// Line returns a Path.
func Line() Path { return Path{[]deep.Point{{X: 1, Y: 2}, {X: 3, Y: 4}}} }
