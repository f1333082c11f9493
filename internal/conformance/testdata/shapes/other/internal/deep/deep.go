// Package deep may only be imported from inside package other.
package deep

// Point is a struct that package shapes cannot name.
type Point struct{ X, Y int }
