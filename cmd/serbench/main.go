// Serbench tells a Go team which serializer to use for their data, and what each
// would silently change. Run it with -help, or see the README.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"serbench/internal/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop)                            // a second Ctrl-C ends the program at once
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a closed pipe is then an error, and the run can clean up
	os.Exit(cli.New(os.Stdin, os.Stdout, os.Stderr).Run(ctx, os.Args))
}
