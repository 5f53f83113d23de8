/** Two public registries that record the tool lists of the servers that they package. */
export const DOCKER_PAGES = 'docker/labs-ai-tools-for-devs';
export const TOOLHIVE = 'stacklok/toolhive-registry';
