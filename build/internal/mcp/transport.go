package mcp

import (
	"context"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

type leftOpen struct{ io.Writer }

func (leftOpen) Close() error { return nil }

// inTurn reads the next message only when the last request has its answer. The
// SDK would drop the answers still due when the input ends, as it does at once
// in a pipe, and would hold any number of large receipts in memory together.
type inTurn struct{ sdk.Transport }

func (t inTurn) Connect(ctx context.Context) (sdk.Connection, error) {
	connection, err := t.Transport.Connect(ctx)
	return &turns{Connection: connection}, err
}

type turns struct {
	sdk.Connection
	mu       sync.Mutex
	due      jsonrpc.ID
	answered chan struct{} // nil while no answer is due
}

func (c *turns) Read(ctx context.Context) (jsonrpc.Message, error) {
	c.mu.Lock()
	answered := c.answered
	c.mu.Unlock()
	if answered != nil {
		select {
		case <-answered:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	message, err := c.Connection.Read(ctx)
	// A subscription is answered only when it ends.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		c.mu.Lock()
		c.due, c.answered = request.ID, make(chan struct{})
		c.mu.Unlock()
	}
	return message, err
}

func (c *turns) Write(ctx context.Context, message jsonrpc.Message) error {
	err := c.Connection.Write(ctx, message)
	c.mu.Lock()
	defer c.mu.Unlock()
	if response, ok := message.(*jsonrpc.Response); ok && c.answered != nil && response.ID == c.due {
		close(c.answered)
		c.answered = nil
	}
	return err
}
