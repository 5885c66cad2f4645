// Football imports the library by this relative path. Not one of the release's files.
export * from "tickwire";
