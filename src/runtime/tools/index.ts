export { createCalculatorTool } from './calculator.ts';
export {
  createEmailTool,
  type EmailArgs,
  type EmailToolOptions,
  type Mail,
  type MailTransport,
  type SmtpOptions,
} from './email.ts';
export type { FileSystem } from './file-system.ts';
export { createReadFileTool, createWriteFileTool, type FileToolOptions } from './files.ts';
export { createFetchTool, type Fetched, type FetchToolOptions } from './http-fetch.ts';
export type { HttpRequest, HttpResponse, HttpTransport, Resolver } from './http-transport.ts';
export type { Caller, RefusalCode, SafeTool, ToolResult } from './tool.ts';
