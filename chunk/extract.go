package chunk

import "context"

func extract(ctx context.Context, name string, data []byte, opt Options) (doc *Document, ok bool, err error) {
	return nil, false, nil
}
