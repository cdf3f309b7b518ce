export default function addCalls() {}
