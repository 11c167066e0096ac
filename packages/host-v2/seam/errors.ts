export * as HostErrors from "./errors.js"

import { Schema } from "effect"

// A route answers with a bare 500 unless it knows the error. It knows one by its identifier, so these pass for the host's.

/** A 400 with a message. */
export class InvalidRequest extends Schema.TaggedError<InvalidRequest>()("InvalidRequestError", {
  message: Schema.String,
}) {}

/** A 404 with a message. */
export class LocationNotFound extends Schema.TaggedError<LocationNotFound>()("LocationNotFoundError", {
  location: Schema.Struct({ directory: Schema.String }),
  message: Schema.String,
}) {}
