// Stands for your project's dev server: it answers with the directory that it serves.
import { createServer } from "node:http"

createServer((_, response) => response.end(process.cwd())).listen(Number(process.env.PORT), "127.0.0.1")
