// Package secret may only be imported from inside the shapes module.
package secret

// Note is a struct in an internal package.
type Note struct{ Text string }
